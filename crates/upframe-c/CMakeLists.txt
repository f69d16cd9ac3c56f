# Builds the libraries with Cargo, and installs them with the header, a pkg-config file and a CMake package.
cmake_minimum_required(VERSION 3.21)

find_program(CARGO cargo REQUIRED)
execute_process(COMMAND ${CARGO} metadata --no-deps --format-version 1 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(JSON version GET "${metadata}" packages 0 version) # the workspace has one version
project(upframe VERSION ${version} LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(UPFRAME_PREBUILT "" CACHE PATH "A folder that holds the libraries already; if empty, Cargo builds them")
set(UPFRAME_SYSTEM_LIBRARIES "-lpthread -lm -ldl -lrt -lutil" CACHE STRING "What the static library links to")

set(built ${UPFRAME_PREBUILT})
if(NOT built)
  string(JSON built GET "${metadata}" target_directory)
  string(APPEND built /release)
  add_custom_target(libraries ALL USES_TERMINAL VERBATIM WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    COMMAND ${CARGO} build --release --locked)
endif()

set(shared ${CMAKE_SHARED_LIBRARY_PREFIX}upframe_c${CMAKE_SHARED_LIBRARY_SUFFIX})
set(static ${CMAKE_STATIC_LIBRARY_PREFIX}upframe_c${CMAKE_STATIC_LIBRARY_SUFFIX})
install(FILES include/upframe.h TYPE INCLUDE)
install(FILES ${built}/${shared} ${built}/${static} TYPE LIB)
if(MSVC)
  install(FILES ${built}/${shared}.lib TYPE LIB)
endif()

# Both descriptions find the files from their own place, so the installed tree can be moved.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/upframe)
file(RELATIVE_PATH library_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/upframe.pc.in upframe.pc @ONLY)
configure_package_config_file(cmake/upframe-config.cmake.in upframe-config.cmake INSTALL_DESTINATION ${package}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(upframe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/upframe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/upframe-config.cmake ${PROJECT_BINARY_DIR}/upframe-config-version.cmake
        DESTINATION ${package})
