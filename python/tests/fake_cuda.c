// A stand-in for libcuda.so.1, built against NVIDIA's own header. Its one device is the lavapipe
// with the UUID in FAKE_CUDA_UUID, and its "device memory" is the mapped descriptor.
// FAKE_CUDA_FAULT=import fails the import, and =blind maps memory that is not Vulkan's.

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECK(condition) if (!(condition)) { fprintf(stderr, "misuse: %s\n", #condition); abort(); }

struct CUextMemory_st { char *start; size_t length, offset, size; };
static __thread int pushed;
static int context;
// For the test to read.
int fake_retained, fake_imports, fake_mappings, fake_waits;

static int has_fault(const char *name) {
    const char *fault = getenv("FAKE_CUDA_FAULT");
    return fault && !strcmp(fault, name);
}

static int is_zero(const unsigned *reserved) {
    return !memcmp(reserved, (unsigned[16]){0}, sizeof(unsigned[16]));
}

CUresult cuInit(unsigned flags) { CHECK(flags == 0); return 0; }
CUresult cuDeviceGet(CUdevice *device, int number) { *device = 7; return number ? CUDA_ERROR_INVALID_DEVICE : 0; }

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    CHECK(device == 7);
    for (int at = 0; at < 16; at++) sscanf(getenv("FAKE_CUDA_UUID") + 2 * at, "%2hhx", &uuid->bytes[at]);
    return 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *out, CUdevice device) { *out = (CUcontext)&context; fake_retained++; return 0; }
CUresult cuDevicePrimaryCtxRelease(CUdevice device) { CHECK(device == 7 && fake_retained--); return 0; }
CUresult cuCtxPushCurrent(CUcontext given) { CHECK(given == (CUcontext)&context && fake_retained); pushed++; return 0; }
CUresult cuCtxPopCurrent(CUcontext *out) { CHECK(pushed--); return 0; }
CUresult cuCtxSynchronize(void) { CHECK(pushed); fake_waits++; return 0; }

CUresult cuImportExternalMemory(CUexternalMemory *out, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *given) {
    CHECK(pushed && given->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD);
    CHECK(given->flags == CUDA_EXTERNAL_MEMORY_DEDICATED && is_zero(given->reserved));
    if (has_fault("import")) return CUDA_ERROR_OPERATING_SYSTEM;
    struct stat file;
    CHECK(fstat(given->handle.fd, &file) == 0);
    int sharing = has_fault("blind") ? MAP_PRIVATE : MAP_SHARED;
    char *start = mmap(0, file.st_size, PROT_READ | PROT_WRITE, sharing, given->handle.fd, 0);
    CHECK(start != MAP_FAILED && close(given->handle.fd) == 0);
    // Lavapipe may start the file with its length and the offset of the data.
    size_t *header = (size_t *)start, offset = header[0] == file.st_size ? header[1] : 0;
    CHECK(offset + given->size <= file.st_size);
    *out = malloc(sizeof **out);
    **out = (struct CUextMemory_st){start, file.st_size, offset, given->size};
    fake_imports++;
    return 0;
}

CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr *out, CUexternalMemory memory, const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *given) {
    CHECK(pushed && given->flags == 0 && is_zero(given->reserved) && given->offset + given->size <= memory->size);
    *out = (CUdeviceptr)(memory->start + memory->offset + given->offset);
    fake_mappings++;
    return 0;
}

CUresult cuMemFree(CUdeviceptr address) { CHECK(pushed && fake_mappings--); return 0; }

CUresult cuDestroyExternalMemory(CUexternalMemory memory) {
    CHECK(pushed && --fake_imports >= fake_mappings && munmap(memory->start, memory->length) == 0);
    free(memory);
    return 0;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) { CHECK(pushed); memcpy(to, (void *)from, bytes); return 0; }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) { CHECK(pushed); memcpy((void *)to, from, bytes); return 0; }
