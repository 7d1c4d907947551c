#include "core/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/cores.h"
#include "core/deferral.h"
#include "core/error.h"
#include "core/interruption.h"

namespace tt {

GilHooks gil;

namespace {

constexpr int kMaxThreads = 1024;
constexpr int kCacheLine = 128;  // Apple's; x86 fetches its 64-byte lines in pairs
constexpr int64 kChunksPerThread = 8;
// How long idle workers spin: enough to cover the Python code between two kernels, and too little
// to stall another library's pool.
constexpr auto kSpinTime = std::chrono::microseconds(60);
// A long job is cut finer, so that its caller can look for signals between chunks.
constexpr int64 kGrainsPerChunk = 64, kMostChunks = 1 << 14;
constexpr auto kSignalInterval = std::chrono::milliseconds(50);

thread_local int gil_keepers = 0;
thread_local bool inside_body = false;
std::atomic<int> chosen_count = 0;

int default_count() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long long wanted = setting ? std::strtoll(setting, nullptr, 10) : 0;
  return int(std::clamp<long long>(wanted > 0 ? wanted : usable_cores(), 1, kMaxThreads));
}

// Whether `ready` came true within the spin time.
template <class Ready>
bool spin_until(const Ready& ready) {
  if (ready()) return true;
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int i = 0; i < 32; ++i) {
      if (ready()) return true;
#if defined(__x86_64__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      asm volatile("isb");  // `yield` takes no time on most cores
#endif
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

struct Job;
thread_local Job* running_job = nullptr;

// Ends a chunk of a job that has its error already.
struct Abandoned {};

// How many items a thread takes between looks for signals. It starts with one, and then takes what
// should last about as long as the interval.
class Pace {
 public:
  template <class Body>
  int64 run_some(int64 available, const Body& body) {
    const int64 items = std::min(items_, available);
    const auto start = std::chrono::steady_clock::now();
    body(items);
    const auto each = (std::chrono::steady_clock::now() - start) / items;
    items_ = kSignalInterval / (each + std::chrono::nanoseconds(1)) + 1;
    return items;
  }

 private:
  int64 items_ = 1;
};

struct Job {
  int64 count, grain, unit;
  void (*body)(const void*, int64, int64);
  const void* context;
  int threads = 1;
  int64 chunks = 1;
  std::atomic<bool> failed = false;
  std::exception_ptr error = nullptr;

  void** lock_state = nullptr;  // the caller's, if it may be interrupted
  std::chrono::steady_clock::time_point next_look{};

  int64 grains() const { return (count - 1) / grain + 1; }
  int64 units() const { return (count - 1) / unit + 1; }
  void divide(int64 least_chunks) {
    chunks = std::min(grains(),
                      std::max(least_chunks, std::min(grains() / kGrainsPerChunk, kMostChunks)));
    // Each thread gets as many.
    chunks = std::min((chunks + threads - 1) / threads * threads, units());
  }
  void fail_with_current_error() {
    if (!failed.exchange(true)) error = std::current_exception();
  }
  void look_for_signals() {
    if (!lock_state || !gets_signals() || failed.load(std::memory_order_relaxed)) return;
    const auto now = std::chrono::steady_clock::now();
    const bool first = next_look == decltype(now)();
    if (!first && now < next_look) return;
    next_look = now + kSignalInterval;
    if (first) return;
    gil.acquire(*lock_state);
    // A handler may run kernels of its own, which are no part of this job.
    Job* const running = std::exchange(running_job, nullptr);
    inside_body = false;
    try {
      handle_signals();
    } catch (...) {
      fail_with_current_error();
    }
    inside_body = true;
    running_job = running;
    *lock_state = gil.release();
  }
  int64 start_of(int64 chunk) const {
    return chunk == chunks ? count : int64(__int128(chunk) * units() / chunks) * unit;
  }
  void run_range(int64 begin, int64 end) {
    Job* const outer = std::exchange(running_job, this);
    try {
      body(context, begin, end);
    } catch (...) {
      fail_with_current_error();
    }
    running_job = outer;
  }
  // With a grain of one, an item may cost any amount. So such a chunk is run a part at a time, with
  // looks for signals in between.
  void run(int64 chunk, Pace& pace) {
    const int64 end = start_of(chunk + 1);
    for (int64 next = start_of(chunk); next < end && !failed.load(std::memory_order_relaxed);) {
      if (grain == 1 && lock_state) {
        next += pace.run_some(end - next, [&](int64 items) { run_range(next, next + items); });
      } else {
        run_range(std::exchange(next, end), end);
      }
      look_for_signals();
    }
  }
};

// Never destroyed: its threads sleep through the exit of the process.
// Only the lanes and the caller's core are accessed in relaxed order. The sequentially consistent
// `job_` publishes them and the job, and `helpers_` publishes the results, so ARM's weaker order
// changes nothing.
class Pool {
 public:
  // False, with nothing done, while another thread's job has the pool.
  bool try_run(Job& job, int threads) {
    if (taken_.exchange(true, std::memory_order_acquire)) return false;
    hire(threads - 1);
    job.threads = std::min(threads, workers_ + 1);
    job.divide(job.threads * kChunksPerThread);
    for (int lane = 0; lane < job.threads; ++lane) {
      lanes_[lane].next.store(job.chunks * lane / job.threads, std::memory_order_relaxed);
    }
    callers_core_.store(current_core(), std::memory_order_relaxed);
    job_ = &job;
    ++posted_;
    if (sleepers_ > 0) notify(job_posted_);
    work(job, 0);
    job_ = nullptr;
    wait_for_helpers(job);
    taken_.store(false, std::memory_order_release);
    return true;
  }

 private:
  // Each thread starts on its own share, which its cache may hold from the last kernel, and then
  // helps with the others. So the job never waits for a thread that is slow to wake.
  void work(Job& job, int own_lane) {
    Pace pace;
    for (int step = 0; step < job.threads; ++step) {
      const int lane = (own_lane + step) % job.threads;
      const int64 end = job.chunks * (lane + 1) / job.threads;
      std::atomic<int64>& next = lanes_[lane].next;
      while (next.load(std::memory_order_relaxed) < end) {
        const int64 chunk = next.fetch_add(1, std::memory_order_relaxed);
        if (chunk < end) job.run(chunk, pace);
      }
    }
  }

  void hire(int workers) {
    try {
      for (; workers_ < workers; ++workers_) std::thread(&Pool::serve, this, workers_ + 1).detach();
    } catch (const std::exception&) {
      // The system allows no more threads; those that exist do the work.
    }
  }

  void serve(int lane) {
    inside_body = true;
    for (uint64 seen = 0;;) {
      const auto has_news = [&] { return posted_ != seen && lane < thread_count(); };
      if (!spin_until(has_news)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        job_posted_.wait(lock, has_news);
        --sleepers_;
      }
      seen = posted_;
      // Linux often wakes a thread on the core of the one that woke it, and then keeps doing so.
      // The two would take turns there, more slowly than the caller alone.
      leave_core(callers_core_.load(std::memory_order_relaxed), thread_count());
      ++helpers_;
      if (Job* job = job_; job && lane < job->threads) work(*job, lane);
      if (--helpers_ == 0 && caller_sleeps_) notify(helpers_left_);
    }
  }

  void wait_for_helpers(Job& job) {
    const auto alone = [&] { return helpers_ == 0; };
    if (spin_until(alone)) return;
    std::unique_lock lock(mutex_);
    caller_sleeps_ = true;
    while (!helpers_left_.wait_for(lock, kSignalInterval, alone)) {
      lock.unlock();
      job.look_for_signals();
      lock.lock();
    }
    caller_sleeps_ = false;
  }

  // Taking the lock first means that no thread is between its test and its sleep.
  void notify(std::condition_variable& condition) {
    mutex_.lock();
    mutex_.unlock();
    condition.notify_all();
  }

  struct alignas(kCacheLine) Lane {
    std::atomic<int64> next;
  };
  Lane lanes_[kMaxThreads];
  alignas(kCacheLine) std::atomic<uint64> posted_ = 0;
  std::atomic<Job*> job_ = nullptr;
  std::atomic<int> helpers_ = 0, sleepers_ = 0, callers_core_ = -1;
  std::atomic<bool> caller_sleeps_ = false;
  alignas(kCacheLine) std::atomic<bool> taken_ = false;
  int workers_ = 0;
  std::mutex mutex_;
  std::condition_variable job_posted_, helpers_left_;
};

// While Python exits, it ends a daemon thread that wants the GIL by unwinding it. Destructors
// would then run without the GIL, so the thread sleeps here instead.
void acquire_gil(void* state) {
  try {
    gil.acquire(state);
  } catch (...) {
    for (;;) pause();
  }
}

Pool* pool = new Pool;

// A forked child has none of the workers, and their locks in any state, so it starts afresh.
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { new (pool) Pool; });

}  // namespace

int thread_count() {
  if (const int count = chosen_count.load(std::memory_order_relaxed)) return count;
  static const int count = default_count();
  return count;
}

void set_thread_count(int count) {
  require(count >= 1 && count <= kMaxThreads, ErrorKind::Value,
          "the number of threads must be from 1 to ", kMaxThreads, ", not ", count);
  chosen_count = count;
}

bool in_parallel_body() { return inside_body; }

KeepGil::KeepGil() { ++gil_keepers; }
KeepGil::~KeepGil() { --gil_keepers; }

void stop_if_interrupted() {
  if (!running_job) {
    // A loop of a single item runs in place, with the GIL.
    if (!inside_body && gil_keepers == 0 && !Uninterrupted::active()) handle_signals();
    return;
  }
  running_job->look_for_signals();
  if (running_job->failed.load(std::memory_order_relaxed)) throw Abandoned();
}

void run_chunks(int64 count, int64 grain, int64 unit, void (*body)(const void*, int64, int64),
                const void* context) {
  if (count <= 0) return;
  if (inside_body) return body(context, 0, count);
  // Deferred kernels run now. The body may be the first to read one's result, and by then the GIL
  // has been released.
  run_deferred_kernels();
  Job job{count, std::max(grain, int64(1)), std::max(unit, int64(1)), body, context};
  const int threads = int(std::min<int64>(thread_count(), job.grains()));
  const bool unlock = gil.release && gil_keepers == 0;
  // Only the main thread gets signals. Another must not take the GIL in mid-job: while Python
  // exits, that would end it under the workers' feet.
  const bool interruptible = unlock && !Uninterrupted::active() && gets_signals();
  void* state = unlock ? gil.release() : nullptr;
  inside_body = true;
  if (interruptible) job.lock_state = &state;
  if (threads == 1 || !pool->try_run(job, threads)) {
    job.divide(1);
    Pace pace;
    for (int64 chunk = 0; chunk < job.chunks; ++chunk) job.run(chunk, pace);
  }
  inside_body = false;
  if (unlock) acquire_gil(state);
  if (job.error) std::rethrow_exception(job.error);
  if (interruptible) handle_signals();
}

}  // namespace tt
