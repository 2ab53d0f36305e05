// As much of Metal's library as naga's output uses, on top of CUDA's. translate.rs puts it first.

// naga also writes these with no namespace, where they would be CUDA's own.
#define int2 Int2
#define int3 Int3
#define int4 Int4
#define uint2 Uint2
#define uint3 Uint3
#define uint4 Uint4

namespace metal {
typedef unsigned uint;

template <class T, int N> struct Vector;

// Only scalars and vectors have these, which keeps the operators below away from other types.
template <class T> struct Traits;
template <class T, int N> struct Traits<Vector<T, N>> { typedef T Scalar; enum { SIZE = N }; };
template <> struct Traits<bool> { typedef bool Scalar; enum { SIZE = 0 }; };
template <> struct Traits<int> { typedef int Scalar; enum { SIZE = 0 }; };
template <> struct Traits<uint> { typedef uint Scalar; enum { SIZE = 0 }; };
template <> struct Traits<float> { typedef float Scalar; enum { SIZE = 0 }; };

// NVRTC takes several times as long over loops on a vector's parts, so each is named.
#define EACH(N, ...) \
    { enum { I = 0 }; __VA_ARGS__; } \
    if constexpr (N > 1) { enum { I = 1 }; __VA_ARGS__; } \
    if constexpr (N > 2) { enum { I = 2 }; __VA_ARGS__; } \
    if constexpr (N > 3) { enum { I = 3 }; __VA_ARGS__; }

// A part of a vector. A scalar stands for all of them.
template <int I, class A> constexpr auto& part(A& a) {
    if constexpr (Traits<A>::SIZE == 0) return a;
    else if constexpr (I == 0) return a.x;
    else if constexpr (I == 1) return a.y;
    else if constexpr (I == 2) return a.z;
    else return a.w;
}

// A part of scalars and vectors that are laid end to end. The last scalar goes on for ever.
template <int I, class A, class... B> constexpr auto joined(A a, B... rest) {
    constexpr int SIZE = Traits<A>::SIZE > 0 ? Traits<A>::SIZE : 1;
    if constexpr (I < SIZE || sizeof...(B) == 0) return part<I>(a); else return joined<I - SIZE>(rest...);
}

template <class T, int N> struct Parts;
template <class T> struct alignas(2 * sizeof(T)) Parts<T, 2> { T x, y; };
template <class T> struct alignas(4 * sizeof(T)) Parts<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) Parts<T, 4> { T x, y, z, w; };

template <class T, int N> struct Vector : Parts<T, N> {
    Vector() = default;
    template <class... A, int = (Traits<A>::SIZE + ...)> constexpr Vector(A... pieces) : Parts<T, N>{} {
        EACH(N, part<I>(*this) = T(joined<I>(pieces...)))
    }
    T& operator[](int i) { EACH(N, if (i == I) return part<I>(*this)) return this->x; }
    T operator[](int i) const { Vector copy = *this; T found = copy.x; EACH(N, found = i == I ? part<I>(copy) : found) return found; }
    template <int... I> Vector<T, sizeof...(I)> swizzle() const { Vector copy = *this; return {part<I>(copy)...}; }
};

// What an operator makes of two operands, of which at least one is a vector.
template <class A, class B, int = Traits<A>::SIZE, int = Traits<B>::SIZE> struct Pair { typedef A Is; };
template <class A, class B, int N> struct Pair<A, B, 0, N> { typedef B Is; };

#define OPERATOR(op, Out) \
    template <class A, class B, class V = typename Pair<A, B>::Is, class T = typename Traits<V>::Scalar> \
    Vector<Out, Traits<V>::SIZE> operator op(A a, B b) { \
        Vector<Out, Traits<V>::SIZE> out; \
        EACH(Traits<V>::SIZE, part<I>(out) = T(part<I>(a)) op T(part<I>(b))) \
        return out; \
    }
OPERATOR(+, T) OPERATOR(-, T) OPERATOR(*, T) OPERATOR(/, T) OPERATOR(%, T) OPERATOR(<<, T) OPERATOR(>>, T)
OPERATOR(&, T) OPERATOR(|, T) OPERATOR(^, T) OPERATOR(&&, bool) OPERATOR(||, bool)
OPERATOR(==, bool) OPERATOR(!=, bool) OPERATOR(<, bool) OPERATOR(<=, bool) OPERATOR(>, bool) OPERATOR(>=, bool)
#define UNARY(op) template <class T, int N> Vector<T, N> operator op(Vector<T, N> a) { EACH(N, part<I>(a) = op part<I>(a)) return a; }
UNARY(-) UNARY(~) UNARY(!)

namespace scalar {
template <class T, class U> T min(T a, U b) { return T(b) < a ? T(b) : a; }
template <class T, class U> T max(T a, U b) { return a < T(b) ? T(b) : a; }
template <class T, class U, class V> T clamp(T a, U low, V high) { return min(max(a, low), high); }
template <class T, class U> T select(T no, U yes, bool is) { return is ? T(yes) : no; }
template <class T> T abs(T a) { return a < T(0) ? T(0) - a : a; }
inline float abs(float a) { return fabsf(a); }
inline float sign(float a) { return float(a > 0.0f) - float(a < 0.0f); }
inline float saturate(float a) { return clamp(a, 0.0f, 1.0f); }
inline float fract(float a) { return a - floorf(a); }
inline float rsqrt(float a) { return 1.0f / sqrtf(a); }
inline float mix(float a, float b, float share) { return a + (b - a) * share; }
inline float step(float edge, float a) { return float(edge <= a); }
inline float smoothstep(float low, float high, float a) {
    float t = saturate((a - low) / (high - low));
    return t * t * (3.0f - 2.0f * t);
}
inline uint popcount(uint bits) { return __popc(bits); }
inline uint clz(uint bits) { return __clz(bits); }
inline uint ctz(uint bits) { return __clz(__brev(bits)); }
inline uint reverse_bits(uint bits) { return __brev(bits); }
template <class T> T extract_bits(T bits, uint offset, uint count) {
    return count == 0 ? T(0) : T(uint(bits) << (32 - offset - count)) >> (32 - count);
}
inline uint insert_bits(uint bits, uint inserted, uint offset, uint count) {
    if (count == 0) return bits;
    uint mask = ~0u >> (32 - count) << offset;
    return (bits & ~mask) | (inserted << offset & mask);
}
}

// A function of scalars, for vectors too.
#define LIFT(name, each) template <class A, class... B> A name(A a, B... b) { \
    EACH(Traits<A>::SIZE, part<I>(a) = each(part<I>(a), part<I>(b)...)) \
    return a; \
}
#define OURS(name) LIFT(name, scalar::name)
#define CUDAS(name) LIFT(name, name##f)
OURS(min) OURS(max) OURS(clamp) OURS(select) OURS(abs) OURS(sign) OURS(saturate) OURS(fract) OURS(rsqrt)
OURS(mix) OURS(step) OURS(smoothstep) OURS(popcount) OURS(clz) OURS(ctz) OURS(reverse_bits)
OURS(extract_bits) OURS(insert_bits)
CUDAS(cos) CUDAS(cosh) CUDAS(sin) CUDAS(sinh) CUDAS(tan) CUDAS(tanh) CUDAS(acos) CUDAS(asin) CUDAS(atan)
CUDAS(atan2) CUDAS(asinh) CUDAS(acosh) CUDAS(atanh) CUDAS(ceil) CUDAS(floor) CUDAS(rint) CUDAS(trunc)
CUDAS(ldexp) CUDAS(exp) CUDAS(exp2) CUDAS(log) CUDAS(log2) CUDAS(pow) CUDAS(fma) CUDAS(fmod) CUDAS(sqrt)

template <class V> bool all(V is) { bool out = true; EACH(Traits<V>::SIZE, out &= part<I>(is)) return out; }
template <class V> bool any(V is) { bool out = false; EACH(Traits<V>::SIZE, out |= part<I>(is)) return out; }
template <class V> float dot(V a, V b) { float sum = 0.0f; EACH(Traits<V>::SIZE, sum += part<I>(a) * part<I>(b)) return sum; }
template <class V> float length(V a) { if constexpr (Traits<V>::SIZE == 0) return abs(a); else return sqrtf(dot(a, a)); }
template <class V> float distance(V a, V b) { return length(a - b); }
template <class V> V normalize(V a) { return a / length(a); }
template <class V> V reflect(V a, V normal) { return a - 2.0f * dot(normal, a) * normal; }
template <class V> V faceforward(V a, V b, V c) { return dot(b, c) < 0.0f ? a : -a; }
template <class V> V cross(V a, V b) { return V(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }

template <int C, int R> struct Matrix {
    typedef Vector<float, R> Column;
    Column columns[C];
    Matrix() = default;
    template <class... A> constexpr Matrix(Column first, A... rest) : columns{first, rest...} {}
    Column& operator[](int i) { return columns[i]; }
    Column operator[](int i) const { return columns[i]; }
    friend Matrix operator+(Matrix a, Matrix b) { for (int i = 0; i < C; i++) a[i] = a[i] + b[i]; return a; }
    friend Matrix operator-(Matrix a, Matrix b) { return a + b * -1.0f; }
    friend Matrix operator*(Matrix a, float b) { for (int i = 0; i < C; i++) a[i] = a[i] * b; return a; }
    friend Matrix operator*(float a, Matrix b) { return b * a; }
    friend Column operator*(Matrix a, Vector<float, C> b) {
        Column sum = a[0] * b[0];
        for (int i = 1; i < C; i++) sum = sum + a[i] * b[i];
        return sum;
    }
    friend Vector<float, C> operator*(Column a, Matrix b) {
        Vector<float, C> out;
        for (int i = 0; i < C; i++) out[i] = dot(a, b[i]);
        return out;
    }
    template <int K> Matrix<K, R> operator*(Matrix<K, C> b) const {
        Matrix<K, R> out;
        for (int i = 0; i < K; i++) out[i] = *this * b[i];
        return out;
    }
};
template <int C, int R> Matrix<R, C> transpose(Matrix<C, R> a) {
    Matrix<R, C> out;
    for (int i = 0; i < C; i++) for (int j = 0; j < R; j++) out[j][i] = a[i][j];
    return out;
}

// No buffer holds a vector of three, so the packed one need not be packed.
#define VECTORS(T) typedef Vector<T, 2> T##2; typedef Vector<T, 3> T##3, packed_##T##3; typedef Vector<T, 4> T##4;
VECTORS(bool) VECTORS(int) VECTORS(uint) VECTORS(float)
#define MATRICES(C) typedef Matrix<C, 2> float##C##x2; typedef Matrix<C, 3> float##C##x3; typedef Matrix<C, 4> float##C##x4;
MATRICES(2) MATRICES(3) MATRICES(4)

typedef uint atomic_uint;
enum { memory_order_relaxed };
namespace mem_flags { enum { mem_none, mem_threadgroup, mem_device }; }
inline void threadgroup_barrier(int) { __syncthreads(); }
inline uint atomic_load_explicit(const uint* at, int) { return *(const volatile uint*)at; }
inline void atomic_store_explicit(uint* at, uint value, int) { *at = value; }
inline uint atomic_fetch_add_explicit(uint* at, uint value, int) { return atomicAdd(at, value); }
inline uint atomic_fetch_or_explicit(uint* at, uint value, int) { return atomicOr(at, value); }
inline uint atomic_fetch_max_explicit(uint* at, uint value, int) { return atomicMax(at, value); }

// Read as "the low five bits of". It binds more tightly than the shift that it follows.
struct Shift { template <class T> T operator%(T amount) const { return amount & T(31); } };
}
using metal::Shift, metal::uint, metal::int2, metal::int3, metal::int4, metal::uint2, metal::uint3, metal::uint4;

template <class To, class From> To as_type(From from) { To to; memcpy(&to, &from, sizeof to); return to; }

// naga finds the last index of a buffer as (size - offset - item) / stride, in bytes. In words, the
// same sum holds up to 16 GiB.
struct BufferSize {
    uint words;
    BufferSize operator-(int bytes) const { return {words - bytes / 4}; }
    uint operator/(int bytes) const { return words / (bytes / 4); }
};

// The twin of `Record` in queue.rs.
struct alignas(16) Record { uint params[32]; void* addresses[4]; uint words[4]; };

// Binding 3 is the input, for which a launch may give another address.
inline void* bound(const Record* record, void* input, int binding) {
    if (binding == 0) return (void*)record->params;
    void* address = binding == 3 && input ? input : record->addresses[binding - 1];
    __builtin_assume(__isGlobal(address));
    return address;
}

#define device
#define thread
#define threadgroup
#define constant const
