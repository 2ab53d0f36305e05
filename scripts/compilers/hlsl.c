// Passes HLSL files through Microsoft's compilers, with the options that wgpu gives them.
// Usage: hlsl.exe fxc|dxc FILE...   The compiler's DLL lies beside the program.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

// MinGW has no dxcapi.h, so this declares the few methods that are called. A DXC blob is laid out
// as an ID3DBlob.
typedef struct { const void *text; SIZE_T length; UINT encoding; } Source;
typedef struct Result {
    struct {
        void *unknown[3];
        HRESULT (*status)(struct Result *, HRESULT *);
        void *code;
        HRESULT (*errors)(struct Result *, ID3DBlob **);
    } *methods;
} Result;
typedef struct Compiler {
    struct {
        void *unknown[3];
        HRESULT (*compile)(struct Compiler *, Source *, LPCWSTR *, UINT, void *, const GUID *, Result **);
    } *methods;
} Compiler;

static const GUID DXC = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

static void require(int holds, const char *what) {
    if (!holds) {
        printf("cannot use %s\n", what);
        exit(2);
    }
}

static void *load(const char *library, const char *name) {
    void *function = GetProcAddress(LoadLibraryA(library), name);
    require(function != NULL, library);
    return function;
}

static HRESULT fxc(Source *source, ID3DBlob **errors) {
    pD3DCompile compile = load("d3dcompiler_47.dll", "D3DCompile");
    ID3DBlob *code;
    return compile(source->text, source->length, "hlsl", NULL, NULL, "main", "cs_5_1",
                   D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, errors);
}

static HRESULT dxc(Source *source, ID3DBlob **errors) {
    HRESULT (*create)(const GUID *, const GUID *, Compiler **) = load("dxcompiler.dll", "DxcCreateInstance");
    LPCWSTR options[] = {L"-E", L"main", L"-T", L"cs_6_0", L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    Compiler *compiler;
    Result *result;
    HRESULT status = E_FAIL;
    require(create(&DXC, &COMPILER_3, &compiler) == S_OK, "IDxcCompiler3");
    require(compiler->methods->compile(compiler, source, options, ARRAYSIZE(options), NULL, &RESULT, &result) == S_OK, "DXC");
    result->methods->status(result, &status);
    result->methods->errors(result, errors);
    return status;
}

int main(int count, char **arguments) {
    static char text[1 << 24];
    int has_failed = 0;
    for (int index = 2; index < count; index++) {
        FILE *file = fopen(arguments[index], "rb");
        require(file != NULL, arguments[index]);
        Source source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        require(feof(file), arguments[index]);
        fclose(file);
        ID3DBlob *errors = NULL;
        if (FAILED((strcmp(arguments[1], "fxc") == 0 ? fxc : dxc)(&source, &errors))) {
            has_failed = 1;
            printf("%s rejects %s\n", arguments[1], arguments[index]);
            if (errors) {
                printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(errors), (char *)ID3D10Blob_GetBufferPointer(errors));
            }
        }
    }
    return has_failed;
}
