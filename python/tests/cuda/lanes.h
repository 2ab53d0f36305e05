// Runs a CUDA kernel's C++ on one thread. Each lane is a fiber, which yields at a barrier.

#include <ucontext.h>

#define __global__
#define __launch_bounds__(lanes)
#define __shared__ static
#define __builtin_assume(fact)

extern "C" {
void* memcpy(void*, const void*, __SIZE_TYPE__);
float fabsf(float), floorf(float), ceilf(float), rintf(float), truncf(float), sqrtf(float), expf(float), exp2f(float);
float logf(float), log2f(float), cosf(float), coshf(float), acosf(float), acoshf(float), sinf(float), sinhf(float);
float asinf(float), asinhf(float), tanf(float), tanhf(float), atanf(float), atanhf(float), atan2f(float, float);
float powf(float, float), fmodf(float, float), ldexpf(float, int), fmaf(float, float, float);
}

static struct { unsigned x; } blockIdx, threadIdx;
static ucontext_t scheduler, fibers[256];
static char stacks[256][1 << 18];
static unsigned lanes_done;
static void* arguments[2];

static void __syncthreads() { swapcontext(&fibers[threadIdx.x], &scheduler); }
static unsigned __popc(unsigned bits) { return __builtin_popcount(bits); }
static unsigned __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
static unsigned atomicAdd(unsigned* at, unsigned value) { return __atomic_fetch_add(at, value, 0); }
static unsigned atomicOr(unsigned* at, unsigned value) { return __atomic_fetch_or(at, value, 0); }
static unsigned atomicMax(unsigned* at, unsigned value) { unsigned old = *at; *at = old < value ? value : old; return old; }

static unsigned __brev(unsigned bits) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++) reversed |= (bits >> bit & 1) << (31 - bit);
    return reversed;
}

struct Record;
extern "C" void entry(const Record* record, void* input);

static void play_lane() { entry((Record*)arguments[0], arguments[1]), lanes_done++; }

// Workgroups and lanes go backwards, since a card promises no order. All lanes must reach each barrier.
extern "C" __attribute__((visibility("default"))) void launch(unsigned blocks, unsigned lanes, void* record, void* input) {
    arguments[0] = record, arguments[1] = input;
    for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
        for (unsigned lane = 0; lane < lanes; lane++) {
            getcontext(&fibers[lane]);
            fibers[lane].uc_stack = {stacks[lane], 0, sizeof stacks[lane]};
            fibers[lane].uc_link = &scheduler;
            makecontext(&fibers[lane], play_lane, 0);
        }
        for (lanes_done = 0; lanes_done == 0;)
            for (threadIdx.x = lanes; threadIdx.x-- > 0;) swapcontext(&scheduler, &fibers[threadIdx.x]);
        if (lanes_done != lanes) __builtin_trap();
    }
}
