cmake_minimum_required(VERSION 3.20)
project(typedtensor LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# The generator decides which files exist, so it runs when CMake configures. It reads the
# headers to find the functions that declarations call.
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS "${root}/typedtensor/_ops/*.py" codegen/*.py
     rules/*.h composites/*.h kernels/*.h core/numbers.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_inputs})
execute_process(COMMAND "${Python_EXECUTABLE}" -B -m codegen cpp "${generated}"
                WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

include_directories("${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
# Without contraction a loop's vector body and its scalar tail round alike. Integers wrap.
add_compile_options(-Wall -ffp-contract=off -fno-math-errno -fno-trapping-math -fwrapv)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-plt)
endif()

set(TT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(kernel_optimisation -O3)
if(TT_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  set(kernel_optimisation -O1)
  add_compile_definitions(TT_SANITIZE)
  add_compile_options(-fsanitize=${TT_SANITIZE} -fno-sanitize-recover=all -fno-sanitize=vptr)
  add_link_options(-fsanitize=${TT_SANITIZE})
endif()

set(isas baseline)
set(baseline_flags -DTT_VECTOR_BYTES=16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_definitions(TT_X86_ISAS)
  list(APPEND isas avx2 avx512)
  set(avx2_flags -DTT_VECTOR_BYTES=32 -mavx2 -mfma)
  set(avx512_flags -DTT_VECTOR_BYTES=64 -mavx2 -mfma -mavx512f -mavx512dq -mavx512bw -mavx512vl
                   -mprefer-vector-width=512)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp rules/*.cpp kernels/*.cpp autograd/*.cpp
     dispatch/*.cpp composites/*.cpp python/*.cpp)
file(GLOB_RECURSE generated_sources "${generated}/*.cpp")
# The sources in folders named simd are compiled once per instruction set.
file(GLOB simd_sources CONFIGURE_DEPENDS kernels/cpu/simd/*.cpp kernels/cpu/*/simd/*.cpp)
file(GLOB generated_simd_sources "${generated}/simd/*.cpp")
list(REMOVE_ITEM generated_sources ${generated_simd_sources})
# A small call is little but calls among these, so they are inlined into each other at link time.
file(GLOB call_sources CONFIGURE_DEPENDS core/*.cpp dispatch/*.cpp autograd/*.cpp kernels/strid*.cpp
     kernels/pieces.cpp rules/axes.cpp rules/broadcast.cpp rules/shape/reshape.cpp
     rules/shape/view.cpp */index/subscript.cpp python/entries.cpp python/invoke.cpp
     python/operators.cpp python/results.cpp python/signature.cpp python/subscript.cpp
     python/tensor_object.cpp)
list(REMOVE_ITEM sources ${call_sources} ${simd_sources})
add_library(operations OBJECT ${sources} ${generated_sources})
target_link_libraries(operations PRIVATE pybind11::headers Python::Module)

Python_add_library(_native MODULE WITH_SOABI ${call_sources})
target_link_libraries(_native PRIVATE operations pybind11::headers Threads::Threads ${CMAKE_DL_LIBS})
if(NOT TT_SANITIZE)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT inlines_at_link_time)
  set_property(TARGET _native PROPERTY INTERPROCEDURAL_OPTIMIZATION ${inlines_at_link_time})
endif()

# GCC would thread a formula's selections into branches, which it then cannot vectorise.
set_source_files_properties(${generated_simd_sources} PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps>)
foreach(isa IN LISTS isas)
  add_library(kernels_${isa} OBJECT ${simd_sources} ${generated_simd_sources})
  target_compile_options(kernels_${isa} PRIVATE ${kernel_optimisation} -DTT_ISA=${isa}
                         ${${isa}_flags})
  target_link_libraries(_native PRIVATE kernels_${isa})
endforeach()

install(TARGETS _native DESTINATION typedtensor)
install(DIRECTORY "${root}/stubs/typedtensor" DESTINATION .)
