# How the sources are compiled, in groups that each have their own options.
set(native "${PROJECT_SOURCE_DIR}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)

include_directories("${native}" "${PROJECT_BINARY_DIR}")
include_directories(SYSTEM "${required_headers}")
# Without contraction a loop's vector body and its scalar tail round alike. Integers wrap.
add_compile_options(-pipe -Wall -ffp-contract=off -fno-math-errno -fno-trapping-math -fwrapv)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-plt)
endif()

set(cold -O1)
set(usual -O2)
set(vectorised -O3)
if(TT_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE -g1)
  set(cold -O0)
  set(usual -O0)
  set(vectorised -O1)
  add_compile_definitions(TT_SANITIZE)
  add_compile_options(-fsanitize=${TT_SANITIZE} -fno-sanitize-recover=all -fno-sanitize=vptr)
  add_link_options(-fsanitize=${TT_SANITIZE})
elseif(TT_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT inlines_at_link_time)
endif()

set(isas baseline)
set(baseline_flags -DTT_VECTOR_BYTES=16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # These passes take a tenth of the build, and gain nothing on a processor that reorders.
    add_compile_options(-fno-schedule-insns2 -fno-gcse -fno-gcse-after-reload -fno-ipa-icf)
  endif()
  list(APPEND isas avx2)
  add_compile_definitions(TT_HAS_AVX2)
  set(avx2_flags -DTT_VECTOR_BYTES=32 -mavx2 -mfma)
  if(TT_AVX512)
    list(APPEND isas avx512)
    add_compile_definitions(TT_HAS_AVX512)
    set(avx512_flags -DTT_VECTOR_BYTES=64 -mavx2 -mfma -mavx512f -mavx512dq -mavx512bw -mavx512vl
                     -mprefer-vector-width=512)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # GCC's first scheduling pass hoists a microkernel's loads until its accumulators spill.
  list(APPEND baseline_flags $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
endif()

# Moves the sources that match the patterns out of `ungrouped`, into a list.
file(GLOB_RECURSE ungrouped CONFIGURE_DEPENDS "${native}/*.cpp")
file(GLOB_RECURSE generated_sources "${generated}/*.cpp")
list(APPEND ungrouped ${generated_sources})
function(take list)
  list(JOIN ARGN "|" pattern)
  set(pattern "/(native|generated)/(${pattern})[a-z0-9_/]*\\.cpp$")
  set(taken ${ungrouped})
  list(FILTER taken INCLUDE REGEX "${pattern}")
  list(FILTER ungrouped EXCLUDE REGEX "${pattern}")
  set(${list} ${taken} PARENT_SCOPE)
  set(ungrouped ${ungrouped} PARENT_SCOPE)
endfunction()

# Parsing the standard headers for each source would take a quarter of the build.
function(precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <bit> <cmath> <cstring> <memory>
                            <numeric> <optional> <span> <string> <unordered_map> <vector>)
endfunction()

take(formula_sources simd/)
take(simd_sources "kernels/cpu/([a-z]+/)?simd/")
take(pybind11_sources python/compat python/cuda python/dispatch_modes python/graph python/module
     python/sharing)
# A small call is little but calls among these, so they are inlined into each other at link time.
take(python_call_sources python/entries python/invoke python/operators python/results
     python/signature python/subscript python/tensor_object)
take(call_sources core/ dispatch/ autograd/ kernels/strid kernels/pieces rules/axes rules/broadcast
     rules/shape/reshape rules/shape/view "(rules|composites)/index/subscript")
take(python_sources python/)
take(cold_sources kernels/cuda/ "(composites/|rules/)?(fft|linalg|loss|random|sparse)/"
     all_variants device_sources)

add_library(call_path OBJECT ${call_sources})
add_library(operations OBJECT ${ungrouped})
add_library(cold_operations OBJECT ${cold_sources})
add_library(python_layer OBJECT ${python_sources})
Python_add_library(_native MODULE WITH_SOABI ${python_call_sources})
# These are compiled as one, since pybind11's own code costs far more than theirs.
add_library(pybind11_layer OBJECT ${pybind11_sources})
set_target_properties(pybind11_layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# So are the other sources in each folder, which instantiate much the same templates. Their
# anonymous namespaces therefore need distinct names.
set(by_folder call_path operations cold_operations python_layer _native)
set_target_properties(${by_folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS call_sources ungrouped cold_sources python_sources python_call_sources)
  string(REGEX REPLACE ".*/(native|generated)(.*)/[^/]+$" "\\1\\2" folder "${source}")
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()

foreach(target call_path operations python_layer _native)
  target_compile_options(${target} PRIVATE ${usual})
endforeach()
foreach(target cold_operations pybind11_layer)
  target_compile_options(${target} PRIVATE ${cold})
endforeach()
foreach(target pybind11_layer ${by_folder})
  # GCC takes an included source for a header, where an anonymous type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endforeach()
precompile_standard_headers(call_path)
precompile_standard_headers(operations)
foreach(target cold_operations python_layer)
  target_precompile_headers(${target} REUSE_FROM operations)
endforeach()
target_link_libraries(python_layer PRIVATE Python::Module)
target_link_libraries(pybind11_layer PRIVATE Python::Module)
target_link_libraries(_native PRIVATE call_path operations cold_operations python_layer
                      pybind11_layer Threads::Threads ${CMAKE_DL_LIBS})
if(inlines_at_link_time)
  set_target_properties(call_path _native PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()

foreach(isa IN LISTS isas)
  add_library(kernels_${isa} OBJECT ${simd_sources})
  add_library(formulas_${isa} OBJECT ${formula_sources})
  foreach(target kernels_${isa} formulas_${isa})
    target_compile_options(${target} PRIVATE ${vectorised} -DTT_ISA=${isa} ${${isa}_flags})
    target_link_libraries(_native PRIVATE ${target})
  endforeach()
  precompile_standard_headers(kernels_${isa})
  if(NOT isa STREQUAL baseline)
    target_precompile_headers(kernels_${isa} PRIVATE <immintrin.h>)
  endif()
  target_precompile_headers(formulas_${isa} REUSE_FROM kernels_${isa})
  set_target_properties(formulas_${isa} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
  # GCC would thread a formula's selections into branches, which it then cannot vectorise.
  target_compile_options(formulas_${isa} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps>)
endforeach()

install(TARGETS _native DESTINATION typedtensor)
