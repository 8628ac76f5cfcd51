om_tests(judge SOURCES local_test.cc suggestions_test.cc upgrade_test.cc USES om_judge)

# For train.py, so that the judge is trained on the same sentences that it is shown in use.
add_executable(print_candidates print_candidates.cc)
target_link_libraries(print_candidates PRIVATE om_judge)
