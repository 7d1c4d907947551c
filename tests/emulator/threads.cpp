// Runs a kernel's blocks one after another, and a block's threads in turn from barrier to barrier.
#include "kernels/cuda/device/threads.h"

#include <setjmp.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>

namespace tt::cuda {
namespace {

struct Fiber {
  jmp_buf place;
  bool finished;
  alignas(16) char stack[1 << 18];
};

Fiber fibers[kBlockSize];
jmp_buf scheduler;
void (*kernel)(const void*);
const void* parameters;
int thread;
int64 block;

void yield() {
  if (!_setjmp(fibers[thread].place)) _longjmp(scheduler, 1);
}

void serve() {
  for (;;) {
    yield();
    kernel(parameters);
    fibers[thread].finished = true;
  }
}

bool start_fibers() {
  for (thread = 0; thread < kBlockSize; ++thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {fibers[thread].stack, 0, sizeof fibers[thread].stack};
    makecontext(&context, serve, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
  }
  return true;
}

void run_block() {
  for (Fiber& fiber : fibers) fiber.finished = false;
  for (;;) {
    static int finished;  // a long jump loses what a register holds
    finished = 0;
    // Backwards, so that code that counts on the first thread going first is found out.
    for (thread = kBlockSize - 1; thread >= 0; --thread) {
      if (!_setjmp(scheduler)) _longjmp(fibers[thread].place, 1);
      finished += fibers[thread].finished;
    }
    if (finished == kBlockSize) return;
    if (finished > 0) {
      std::fputs("only some threads of a block reached a barrier\n", stderr);
      std::abort();
    }
  }
}

}  // namespace

void run_grid(void (*function)(const void*), int64 blocks, const void* given) {
  [[maybe_unused]] static const bool started = start_fibers();
  kernel = function;
  parameters = given;
  for (block = blocks - 1; block >= 0; --block) run_block();
}

int thread_in_block() { return thread; }
int64 block_index() { return block; }
void sync_block() { yield(); }

uint32 exchange_in_warp(uint32 word, int mask) {
  static uint32 words[kBlockSize];
  if (mask >= kWarpSize) std::abort();
  words[thread] = word;
  yield();
  word = words[thread ^ mask];
  yield();
  return word;
}

void add_atomically(double* at, double value) { *at += value; }
void add_atomically(int64* at, int64 value) { *at += value; }

}  // namespace tt::cuda
