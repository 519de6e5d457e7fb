#include <harness/runner/gtest.h>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  wireproof::register_google_tests("Frames",
                                   {.command = {ADAPTER, "adapter"}, .cases = {"pi/frame"}});
  return RUN_ALL_TESTS();
}
