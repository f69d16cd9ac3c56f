cmake_minimum_required(VERSION 3.21)
project(upscale C)

find_package(upframe REQUIRED)
add_executable(upscale upscale.c)
target_link_libraries(upscale upframe::upframe m)
add_executable(upscale_static upscale.c)
target_link_libraries(upscale_static upframe::static m)
