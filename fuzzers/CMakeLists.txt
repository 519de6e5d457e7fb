wireproof_list(scenario_list.h WIREPROOF_SCENARIOS "fuzzers/scenarios/([a-z_]+)_scenario.cpp"
               "fuzzers/scenarios/*_scenario.cpp")
wireproof_sources(fuzzing_sources fuzzers/campaign fuzzers/inputs fuzzers/scenarios fuzzers/targets)
target_sources(wireproof_library PRIVATE ${fuzzing_sources})
