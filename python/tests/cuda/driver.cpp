// A stand-in for CUDA's driver, built against NVIDIA's own header. It has two cards, whose memory is
// the host's. It is as strict as NVIDIA's docs allow a driver to be:
// - most calls fail without a current context, and a handle belongs to the context that made it;
// - work runs only when something waits for it, and then only that of the stream that is waited for;
// - during a capture a wait fails, and so does an allocation unless the thread's mode is relaxed;
// - new memory holds rubbish, and ends at a page that cannot be touched.

#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

typedef std::function<void()> Task;
typedef void Launch(unsigned blocks, unsigned threads, void* record, void* input);

struct CUgraph_st { std::vector<Task> tasks; bool is_broken = false; };
struct CUstream_st {
    CUcontext context;
    std::deque<Task> queued;
    size_t done = 0;
    CUgraph capture = nullptr;

    void run_until(size_t count) {
        for (; done < count; done++) {
            Task task = queued.front();
            queued.pop_front();
            task();
        }
    }
    size_t total() { return done + queued.size(); }
};
struct CUctx_st { std::vector<CUstream> streams; };
struct CUevent_st { CUstream stream = nullptr; size_t count = 0; };
struct CUfunc_st { CUcontext context; Launch* launch; };
struct CUmod_st { CUfunc_st function; };
struct Block { size_t bytes; bool is_pinned; };

const int CARDS = 2;
const size_t PAGE = 4096, CARD_BYTES = size_t(4) << 30;
static std::recursive_mutex mutex;
static bool is_initialized;
static CUctx_st contexts[CARDS];
static std::map<CUdeviceptr, Block> blocks;
static size_t used;
static thread_local std::vector<CUcontext> current;
static thread_local CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

// For the tests to read.
int stand_in_waits, stand_in_allocations, stand_in_frees, stand_in_launches;
extern "C" int stand_in_current_contexts() { return current.size(); }

#define REQUIRE(condition, error) if (!(condition)) return CUDA_ERROR_##error
#define TRY(call) if (CUresult result = call) return result
#define LOCKED std::lock_guard<std::recursive_mutex> guard(mutex); REQUIRE(is_initialized, NOT_INITIALIZED)
#define IN_CONTEXT LOCKED; REQUIRE(!current.empty(), INVALID_CONTEXT)
#define ON_STREAM IN_CONTEXT; if (!stream) stream = current.back()->streams[0]; REQUIRE(stream->context == current.back(), INVALID_HANDLE)

// A call that is not allowed during a capture ruins it.
static CUresult outside_capture() {
    CUresult result = CUDA_SUCCESS;
    for (CUctx_st& context : contexts) for (CUstream stream : context.streams) if (stream->capture) {
        stream->capture->is_broken = true;
        result = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    return result;
}

static CUresult unsafe_call() { return mode == CU_STREAM_CAPTURE_MODE_RELAXED ? CUDA_SUCCESS : outside_capture(); }

// The oldest streams go last, so that nothing can rely on an order between streams.
static void drain() {
    auto& streams = current.back()->streams;
    std::for_each(streams.rbegin(), streams.rend(), [](CUstream it) { it->run_until(it->total()); });
}

static CUresult queue(CUstream stream, Task task) {
    if (!stream->capture) return stream->queued.push_back(task), CUDA_SUCCESS;
    REQUIRE(!stream->capture->is_broken, STREAM_CAPTURE_INVALIDATED);
    return stream->capture->tasks.push_back(task), CUDA_SUCCESS;
}

static bool is_allocated(CUdeviceptr at, size_t bytes) {
    auto next = blocks.upper_bound(at);
    return next != blocks.begin() && (--next, at + bytes <= next->first + next->second.bytes);
}

static size_t pages(size_t bytes) { return (bytes + 255) / 256 * 256 / PAGE * PAGE + PAGE; }

static CUresult allocate(CUdeviceptr* out, size_t bytes, bool is_pinned) {
    IN_CONTEXT;
    TRY(unsafe_call());
    REQUIRE(bytes > 0, INVALID_VALUE);
    REQUIRE(used + bytes <= CARD_BYTES, OUT_OF_MEMORY);
    char* start = (char*)mmap(0, pages(bytes) + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(start, 0xab, pages(bytes));
    mprotect(start + pages(bytes), PAGE, PROT_NONE);
    *out = CUdeviceptr(start + pages(bytes) - bytes) / 256 * 256;
    blocks[*out] = {bytes, is_pinned};
    used += bytes, stand_in_allocations++;
    return CUDA_SUCCESS;
}

static CUresult release(CUdeviceptr at, bool is_pinned) {
    IN_CONTEXT;
    TRY(unsafe_call());
    REQUIRE(blocks.count(at) && blocks[at].is_pinned == is_pinned, INVALID_VALUE);
    drain();
    // It stays reserved, so that a later use is a crash.
    size_t bytes = blocks[at].bytes;
    mmap((void*)(at / PAGE * PAGE), at % PAGE + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    blocks.erase(at), used -= bytes, stand_in_frees++;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    std::lock_guard<std::recursive_mutex> guard(mutex);
    const char* visible = getenv("CUDA_VISIBLE_DEVICES");
    REQUIRE(flags == 0, INVALID_VALUE);
    REQUIRE(!visible || *visible, NO_DEVICE);
    if (!is_initialized) for (CUctx_st& context : contexts) context.streams.push_back(new CUstream_st{&context});
    is_initialized = true;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { LOCKED; return *count = CARDS, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int number) { LOCKED; REQUIRE(number < CARDS, INVALID_DEVICE); return *device = 7 + number, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int length, CUdevice device) { LOCKED; return snprintf(name, length, "Stand-in %d", device - 7), CUDA_SUCCESS; }
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) { LOCKED; return memset(uuid, device, sizeof *uuid), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { LOCKED; return *bytes = CARD_BYTES, CUDA_SUCCESS; }
CUresult cuMemGetInfo(size_t* free, size_t* total) { IN_CONTEXT; return *free = CARD_BYTES - used, *total = CARD_BYTES, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    LOCKED;
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? device : 0;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* out, CUdevice device) { LOCKED; return *out = &contexts[device - 7], CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext context) { LOCKED; REQUIRE(context, INVALID_CONTEXT); return current.push_back(context), CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext* out) { IN_CONTEXT; return *out = current.back(), current.pop_back(), CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { IN_CONTEXT; TRY(outside_capture()); return stand_in_waits++, drain(), CUDA_SUCCESS; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* other) { return std::swap(mode, *other), CUDA_SUCCESS; }

CUresult cuMemAlloc(CUdeviceptr* out, size_t bytes) { return allocate(out, bytes, false); }
CUresult cuMemHostAlloc(void** out, size_t bytes, unsigned) { return allocate((CUdeviceptr*)out, bytes, true); }
CUresult cuMemFree(CUdeviceptr at) { return release(at, false); }
CUresult cuMemFreeHost(void* at) { return release((CUdeviceptr)at, true); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ON_STREAM;
    REQUIRE(is_allocated(to, bytes) && is_allocated(from, bytes), INVALID_VALUE);
    return queue(stream, [=] { memcpy((void*)to, (void*)from, bytes); });
}

CUresult cuMemsetD32Async(CUdeviceptr at, unsigned value, size_t words, CUstream stream) {
    ON_STREAM;
    REQUIRE(at % 4 == 0 && is_allocated(at, 4 * words), INVALID_VALUE);
    return queue(stream, [=] { std::fill_n((unsigned*)at, words, value); });
}

// The stand-in for NVRTC gives the path of a library. NVIDIA's machine code loads, but cannot run.
CUresult cuModuleLoadData(CUmodule* out, const void* image) {
    IN_CONTEXT;
    TRY(unsafe_call());
    const int EM_CUDA = 190;
    if (!memcmp(image, "\177ELF", 4) && ((const char*)image)[18] == char(EM_CUDA)) return *out = new CUmod_st{{current.back()}}, CUDA_SUCCESS;
    void* library = dlopen((const char*)image, RTLD_NOW);
    REQUIRE(library, INVALID_IMAGE);
    return *out = new CUmod_st{{current.back(), (Launch*)dlsym(library, "launch")}}, CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* out, CUmodule module, const char* name) { IN_CONTEXT; REQUIRE(!strcmp(name, "entry"), NOT_FOUND); return *out = &module->function, CUDA_SUCCESS; }
CUresult cuModuleUnload(CUmodule module) { IN_CONTEXT; TRY(unsafe_call()); return drain(), delete module, CUDA_SUCCESS; }

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned, unsigned, unsigned, CUstream stream, void** arguments, void**) {
    ON_STREAM;
    REQUIRE(function->context == current.back(), INVALID_HANDLE);
    REQUIRE(function->launch, NOT_SUPPORTED);
    REQUIRE(x > 0 && y == 1 && z == 1 && threads <= 1024, INVALID_VALUE);
    void *record = *(void**)arguments[0], *input = *(void**)arguments[1];
    stand_in_launches++;
    return queue(stream, [=] { function->launch(x, threads, record, input); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn call, void* data) { ON_STREAM; return queue(stream, [=] { call(data); }); }

CUresult cuStreamCreate(CUstream* out, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(flags == CU_STREAM_NON_BLOCKING, NOT_SUPPORTED);
    return current.back()->streams.push_back(*out = new CUstream_st{current.back()}), CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) { ON_STREAM; TRY(outside_capture()); return stream->run_until(stream->total()), CUDA_SUCCESS; }
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) { ON_STREAM; return *status = CUstreamCaptureStatus(stream->capture != nullptr), CUDA_SUCCESS; }
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) { ON_STREAM; return stream->capture = new CUgraph_st, CUDA_SUCCESS; }

CUresult cuStreamEndCapture(CUstream stream, CUgraph* out) {
    ON_STREAM;
    *out = stream->capture, stream->capture = nullptr;
    return (*out)->is_broken ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

// Here a graph needs no instantiating.
CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
    ON_STREAM;
    for (Task& task : ((CUgraph)graph)->tasks) TRY(queue(stream, task));
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* out, unsigned) { IN_CONTEXT; return *out = new CUevent_st, CUDA_SUCCESS; }
CUresult cuEventDestroy(CUevent event) { IN_CONTEXT; return delete event, CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent event, CUstream stream) { ON_STREAM; return *event = {stream, stream->total()}, CUDA_SUCCESS; }

CUresult cuEventSynchronize(CUevent event) {
    IN_CONTEXT;
    TRY(unsafe_call());
    if (event->stream) event->stream->run_until(event->count);
    return stand_in_waits++, CUDA_SUCCESS;
}
