// The part of NVIDIA's libraries that Gridless calls. STANDIN_FOLDER holds kernel.h, and gets the compiled kernels.
// The variable GRIDLESS_STANDIN_FAULT names a fault to show: "no-gpu", "memory", "arithmetic" or "lost".
#undef _FORTIFY_SOURCE // which refuses a jump to another stack
#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include <map>
#include <string>

enum { SUCCESS = 0, INVALID = 1, NO_MEMORY = 2, NO_DEVICE = 100, NOT_FOUND = 500, ILLEGAL_ADDRESS = 700 };
enum { MULTIPROCESSORS = 3, SHARED = 48 << 10, GUARD = 256, POISON = 0xff, MOST_THREADS = 512, STACK = 256 << 10 };

static bool shows(const char *fault) {
  const char *named = getenv("GRIDLESS_STANDIN_FAULT");
  return named && !strcmp(named, fault);
}

static std::map<char *, size_t> allocations;

static bool untouched(const char *guard) {
  for (int i = 0; i < GUARD; i++)
    if (guard[i] != char(POISON)) return false;
  return true;
}

static bool allocated(const void *address, size_t size) {
  auto after = allocations.upper_bound((char *)address);
  return after != allocations.begin() && (char *)address + size <= (--after)->first + after->second;
}

// A thread is a coroutine that serves every launch. It switches by jumps, since swapcontext makes a system call.
static jmp_buf scheduler, threads[MOST_THREADS];
static bool begun[MOST_THREADS], done[MOST_THREADS];
static void (*kernel)(void *);
static void *job;

extern "C" {

struct Index { int x; } threadIdx, blockIdx, gridDim;
alignas(16) char sharedMemory[SHARED + GUARD];

void __syncthreads() {
  if (!_setjmp(threads[threadIdx.x])) _longjmp(scheduler, 1);
}

static void serve() {
  for (;; __syncthreads()) kernel(job), done[threadIdx.x] = true;
}

// Runs the present thread to its next barrier, or to its end.
static void resume() {
  if (_setjmp(scheduler)) return;
  if (begun[threadIdx.x]) _longjmp(threads[threadIdx.x], 1);
  ucontext_t start;
  getcontext(&start);
  start.uc_stack = {malloc(STACK), 0, STACK}, begun[threadIdx.x] = true;
  makecontext(&start, serve, 0);
  setcontext(&start);
}

int cuLaunchKernel(void *function, int blocks, int, int, int count, int, int, int shared, void *, void **arguments, void *) {
  if (shows("lost")) return ILLEGAL_ADDRESS;
  if (blocks < 1 || count > MOST_THREADS || shared > SHARED) return INVALID;
  kernel = (void (*)(void *))function, job = arguments[0], gridDim.x = blocks;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    memset(sharedMemory, POISON, shared + GUARD);
    memset(done, false, sizeof done);
    for (bool busy = true; busy;) {
      busy = false;
      for (int i = 0; i < count; i++) {
        threadIdx.x = blockIdx.x % 2 ? count - 1 - i : i;
        if (!done[threadIdx.x]) resume();
        busy |= !done[threadIdx.x];
      }
    }
    if (!untouched(sharedMemory + shared)) return ILLEGAL_ADDRESS;
  }
  for (auto [address, size] : allocations)
    if (!untouched(address + size)) return ILLEGAL_ADDRESS;
  return SUCCESS;
}

int cuInit(int) { return shows("no-gpu") ? NO_DEVICE : SUCCESS; }
int cuDriverGetVersion(int *version) { return *version = 13000, SUCCESS; }
int cuDeviceGet(int *device, int) { return *device = 0, SUCCESS; }
int cuDeviceGetName(char *name, int size, int) { return snprintf(name, size, "stand-in"), SUCCESS; }
int cuDeviceGetAttribute(int *value, int which, int) { return *value = which == 16 ? MULTIPROCESSORS : which == 97 ? SHARED : which == 75 ? 9 : 0, SUCCESS; }
int cuDevicePrimaryCtxRetain(void **context, int) { return *context = &scheduler, SUCCESS; }
int cuDevicePrimaryCtxRelease_v2(int) { return allocations.empty() ? SUCCESS : INVALID; }
int cuCtxSetCurrent(void *) { return SUCCESS; }
int cuCtxSynchronize() { return SUCCESS; }
int cuGetErrorString(int status, const char **text) { return *text = status == NO_DEVICE ? "no CUDA-capable device is detected" : "invalid use", SUCCESS; }

int cuMemAlloc_v2(char **address, size_t size) {
  if (shows("memory")) return NO_MEMORY;
  *address = (char *)memset(malloc(size + GUARD), POISON, size + GUARD);
  allocations[*address] = size;
  return size ? SUCCESS : INVALID;
}
int cuMemFree_v2(char *address) { return allocations.erase(address) ? free(address), SUCCESS : INVALID; }
int cuMemAllocHost_v2(void **address, size_t size) { return *address = malloc(size), SUCCESS; }
int cuMemFreeHost(void *address) { return free(address), SUCCESS; }
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t size, void *) { return allocated(to, size) ? memcpy(to, from, size), SUCCESS : INVALID; }
int cuMemcpyDtoH_v2(void *to, void *from, size_t size) { return allocated(from, size) ? memcpy(to, from, size), SUCCESS : INVALID; }
int cuMemsetD8Async(void *to, int byte, size_t size, void *) { return allocated(to, size) ? memset(to, byte, size), SUCCESS : INVALID; }

// The machine code of a program is the name of a library.
int cuModuleLoadData(void **module, const char *code) { return (*module = dlopen(code, RTLD_NOW)) ? SUCCESS : INVALID; }
int cuModuleUnload(void *module) { return dlclose(module); }
int cuModuleGetFunction(void **function, void *module, const char *name) { return (*function = dlsym(module, name)) ? SUCCESS : NOT_FOUND; }
int cuFuncSetAttribute(void *, int, int bytes) { return bytes <= SHARED ? SUCCESS : INVALID; }

int nvrtcCreateProgram(std::string **program, const char *source, const char *, int, void *, void *) {
  std::string text = std::string(shows("arithmetic") ? "#define tanh atan\n" : "") + source;
  *program = new std::string(STANDIN_FOLDER "/" + std::to_string(std::hash<std::string>()(text)));
  FILE *file = fopen((**program + ".cpp").c_str(), "w");
  return file && fputs(text.c_str(), file) >= 0 && !fclose(file) ? SUCCESS : INVALID;
}
// Optimizing a kernel would take longer than its few runs in a test.
int nvrtcCompileProgram(std::string *program, int, void *) {
  std::string command = "g++ -std=c++17 -O0 -w -fno-strict-aliasing -fPIC -shared -include '" STANDIN_FOLDER "/kernel.h' '" + *program + ".cpp' '" STANDIN_FOLDER "/libcuda.so.1' -o '" + *program + "'";
  return access(program->c_str(), F_OK) && system(command.c_str()) ? INVALID : SUCCESS;
}
int nvrtcGetCUBINSize(std::string *program, size_t *size) { return *size = program->size() + 1, SUCCESS; }
int nvrtcGetCUBIN(std::string *program, char *code) { return strcpy(code, program->c_str()), SUCCESS; }
int nvrtcDestroyProgram(std::string **program) { return delete *program, SUCCESS; }

// Matrices are column-major, and only lower halves are supported.
int cublasCreate_v2(void **handle) { return *handle = &scheduler, SUCCESS; }
int cublasDestroy_v2(void *) { return SUCCESS; }
int cusolverDnCreate(void **handle) { return *handle = &scheduler, SUCCESS; }
int cusolverDnDestroy(void *) { return SUCCESS; }

int cublasDsyrk_v2(void *, int upper, int transposed, int n, int depth, double *alpha, double *a, int lda, double *beta, double *c, int ldc) {
  size_t along = transposed ? lda : 1, down = transposed ? 1 : lda;
  for (int j = 0; j < n; j++)
    for (int i = j; i < n; i++) {
      double sum = 0;
      for (int k = 0; k < depth; k++) sum += a[i * along + k * down] * a[j * along + k * down];
      c[i + j * ldc] = *alpha * sum + *beta * c[i + j * ldc];
    }
  return upper;
}

int cublasDgemv_v2(void *, int transposed, int rows, int columns, double *alpha, double *a, int lda, double *x, int, double *beta, double *y, int) {
  memset(y, 0, (transposed ? columns : rows) * sizeof *y);
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < rows; i++) y[transposed ? j : i] += *alpha * a[i + size_t(j) * lda] * x[transposed ? i : j];
  return *beta != 0;
}

int cublasDtrsv_v2(void *, int upper, int transposed, int unit, int n, double *a, int lda, double *x, int) {
  for (int step = 0; step < n; step++) {
    int i = transposed ? n - 1 - step : step;
    x[i] /= a[i + i * lda];
    if (transposed)
      for (int k = 0; k < i; k++) x[k] -= a[i + k * lda] * x[i];
    else
      for (int k = i + 1; k < n; k++) x[k] -= a[k + i * lda] * x[i];
  }
  return upper || unit;
}

int cublasDtrsm_v2(void *handle, int right, int upper, int transposed, int unit, int rows, int columns, double *alpha, double *a, int lda, double *b, int ldb) {
  for (int j = 0; j < columns; j++) cublasDtrsv_v2(handle, upper, transposed, unit, rows, a, lda, b + j * ldb, 1);
  return right || upper || unit || *alpha != 1;
}

int cusolverDnDpotrf_bufferSize(void *, int, int, double *, int, int *size) { return *size = 1, SUCCESS; }

int cusolverDnDpotrf(void *, int upper, int n, double *a, int lda, double *, int, int *info) {
  *info = 0;
  for (int j = 0; j < n; j++) {
    double *column = a + j * lda;
    for (int k = 0; k < j; k++)
      for (int i = j; i < n; i++) column[i] -= a[i + k * lda] * a[j + k * lda];
    if (column[j] <= 0) return *info = j + 1, upper;
    double root = sqrt(column[j]);
    for (int i = j; i < n; i++) column[i] /= root;
  }
  return upper;
}
}
