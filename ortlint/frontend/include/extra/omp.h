#pragma once

#ifdef __cplusplus
extern "C" {
#endif
int omp_get_max_threads(void), omp_get_num_procs(void), omp_get_num_threads(void), omp_get_thread_num(void);
double omp_get_wtime(void);
void omp_set_num_threads(int);
#ifdef __cplusplus
}
#endif
