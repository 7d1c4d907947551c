cmake_minimum_required(VERSION 3.20)
project(typedtensor LANGUAGES CXX)

set(TT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(TT_AVX512 "Build the AVX-512 kernels; without them such a processor runs AVX2" ON)
option(TT_LTO "Inline the functions on a small call's path at link time" ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# The generator decides which files exist, so it runs when CMake configures. It reads the
# headers to find the functions that declarations call.
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS "${root}/typedtensor/_ops/*.py" codegen/*.py
     rules/*.h composites/*.h kernels/*.h core/numbers.h)
list(APPEND generator_inputs "${root}/typedtensor/_errors.py" "${root}/typedtensor/_properties.py"
     "${root}/typedtensor/_hints/spec.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_inputs})
execute_process(COMMAND "${Python_EXECUTABLE}" -B -m codegen cpp "${generated}"
                WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

# pip installs the build requirements in a new folder each time, and a new path or date would
# rebuild whatever includes their headers. These copies change only when the text does.
set(required_headers "${CMAKE_CURRENT_BINARY_DIR}/required")
function(copy_headers folder pattern)
  file(GLOB_RECURSE headers RELATIVE "${folder}" "${folder}/${pattern}")
  foreach(header IN LISTS headers)
    configure_file("${folder}/${header}" "${required_headers}/${header}" COPYONLY)
  endforeach()
endfunction()
copy_headers("${pybind11_INCLUDE_DIR}" pybind11/*.h)
# apache-tvm-ffi is the package on PyPI that ships DLPack's header.
execute_process(COMMAND "${Python_EXECUTABLE}" -m tvm_ffi.config --dlpack-includedir
                OUTPUT_VARIABLE dlpack_folder OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
copy_headers("${dlpack_folder}" dlpack/*.h)

# scikit-build-core clears the top folder's objects on each such install, but not a subfolder's.
add_subdirectory(targets)
install(DIRECTORY "${root}/stubs/typedtensor" DESTINATION .)
