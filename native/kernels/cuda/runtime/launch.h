// A kernel is a struct in a `device` folder: its fields are the arguments, and its member
// template `run<T>()` or `each<T>(i)` is the code. It is compiled for a dtype on first launch.
//   for_each<kFloating>(result.numel(), result, Scale{elements_of(result), factor});
#pragma once

#include <typeinfo>
#include <vector>

#include "core/tensor.h"
#include "kernels/cuda/device/teams.h"
#include "kernels/cuda/runtime/api.h"

namespace tt::cuda {

// "tt::Half", as programs spell it.
const char* type_text(DType dtype);

Handle load_function(Device device, const std::string& program);
void launch_function(Device device, Handle function, int64 blocks, const void* parameters);

class Kernel {
 public:
  Kernel(const std::type_info& type, DTypes dtypes);
  static std::vector<const Kernel*>& all();

  DTypes dtypes() const { return dtypes_; }
  std::string name() const;
  std::string program(DType dtype) const;
  void launch(Device device, DType dtype, int64 blocks, const void* parameters);

 private:
  const std::type_info& type_;
  DTypes dtypes_;
  std::vector<Handle> functions_;  // by device and dtype
};

template <class Parameters, DTypes kDTypes>
inline Kernel kernel_of{typeid(Parameters), kDTypes};

// Where a kernel runs, and its T.
struct Target {
  Target(const Tensor& like) : device(like.device()), dtype(like.dtype()) {}
  Target(Device device, DType dtype) : device(device), dtype(dtype) {}

  Device device;
  DType dtype;
};

// For a kernel that has no use for its T.
inline constexpr DTypes kUntyped = DType::Int64;

constexpr int64 ceil_div(int64 a, int64 b) { return (a + b - 1) / b; }

// Calls `run<T>()` on every thread. `kDTypes` are those that T may be.
template <DTypes kDTypes, class Parameters>
void launch(int64 blocks, Target target, const Parameters& parameters) {
  kernel_of<Parameters, kDTypes>.launch(target.device, target.dtype, blocks, &parameters);
}

// Calls `each<T>(i)` for i in [0, count).
template <DTypes kDTypes, class Body>
void for_each(int64 count, Target target, Body body) {
  launch<kDTypes>(ceil_div(count, kBlockSize), target, Each<Body>{count, std::move(body)});
}

// Teams for `count` jobs of `length` steps. `steps_adjoin` says whether neighbouring steps of one
// job, rather than neighbouring jobs, read neighbouring memory.
Teams teams_for(Device device, int64 count, int64 length, bool steps_adjoin = true);
// How many threads keep a GPU busy.
int64 thread_capacity(Device device);
// How many elements of working memory a kernel should keep to, by taking its job in parts.
inline int64 scratch_elements(Device device) { return 256 * thread_capacity(device); }

// Calls `together<T>(team)` on every thread, even those of a team that is not `active`.
template <DTypes kDTypes, class Body>
void for_teams(const Teams& teams, Target target, Body body) {
  launch<kDTypes>(ceil_div(teams.count, kBlockSize >> teams.lane_bits), target,
                  EachTeam<Body>{teams, std::move(body)});
}

}  // namespace tt::cuda
