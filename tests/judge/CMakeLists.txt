# For train.py, so that the judge learns from just what it is shown in use.
add_executable(print_candidates print_candidates.cc)
target_link_libraries(print_candidates PRIVATE om_judge)
