include(../engines/programs.cmake)
engine_tests_of(bike)

engine_test(exchange exchange.c)
if(TARGET OQS::oqs)
    engine_test(liboqs liboqs.c)
    target_link_libraries(bike-test-liboqs PRIVATE OQS::oqs)
endif()
