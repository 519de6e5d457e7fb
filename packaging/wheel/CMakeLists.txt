# For `make dist`: a wheel around the tarball's program, which is already built.
cmake_minimum_required(VERSION 3.25)
project(wireproof_wheel NONE)

add_custom_target(wireproof)
install(PROGRAMS ${TARBALL_ROOT}/bin/wireproof DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
install(DIRECTORY ${TARBALL_ROOT}/licenses DESTINATION ${SKBUILD_METADATA_DIR} COMPONENT wheel)
