add_executable(train_classifier examples.cc regression.cc train.cc)
target_link_libraries(train_classifier PRIVATE om_extract)
