cmake_minimum_required(VERSION 3.15)
project(adapter LANGUAGES CXX)

add_executable(adapter json.cpp protocol.cpp my_port.cpp)
target_compile_features(adapter PRIVATE cxx_std_17)
# The empty expression keeps Visual Studio from adding Debug/ or Release/ to the path.
set_target_properties(adapter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}$<0:>")

# Add your port here, for example:
#   add_subdirectory(../physics physics)
#   target_link_libraries(adapter PRIVATE physics)
