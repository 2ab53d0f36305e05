// A stand-in for NVRTC. It compiles the same C++ for the host, behind lanes.h, and keeps it in the
// folder FOLDER with its options, for the real NVRTC to be tried on.

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <string>

struct Program { std::string source, library; };
enum { SUCCESS = 0, COMPILATION = 6 };

extern "C" {
int nvrtcCreateProgram(Program** out, const char* source, const char*, int, const char**, const char**) { return *out = new Program{source}, SUCCESS; }
int nvrtcDestroyProgram(Program** program) { return delete *program, SUCCESS; }
int nvrtcGetCUBINSize(Program* program, size_t* bytes) { return *bytes = program->library.size() + 1, SUCCESS; }
int nvrtcGetCUBIN(Program* program, char* out) { return strcpy(out, program->library.c_str()), SUCCESS; }
int nvrtcGetProgramLogSize(Program*, size_t* bytes) { return *bytes = 1, SUCCESS; }
int nvrtcGetProgramLog(Program*, char* out) { return *out = 0, SUCCESS; }

int nvrtcCompileProgram(Program* program, int count, const char** options) {
    std::string stem = FOLDER "/kernel-" + std::to_string(std::hash<std::string>()(program->source));
    program->library = stem + ".so";
    if (access(program->library.c_str(), F_OK) == 0) return SUCCESS;
    std::ofstream(stem + ".cu") << program->source;
    std::ofstream listed(stem + ".options");
    for (int option = 0; option < count; option++) listed << options[option] << "\n";
    // What C++ leaves open and WGSL does not is a crash.
    std::string command = "c++ -std=c++17 -w -shared -fPIC -fvisibility=hidden -ffp-contract=off -fno-strict-aliasing "
        "-fsanitize=shift-exponent,integer-divide-by-zero,signed-integer-overflow -fsanitize-undefined-trap-on-error "
        "-include '" LANES "' -xc++ '" + stem + ".cu' -o '" + program->library + "'";
    return system(command.c_str()) == 0 ? SUCCESS : COMPILATION;
}
}
