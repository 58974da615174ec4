/* What a test may call. The wrapper of libibverbs exports it. */
#ifndef ADAPTERS_H
#define ADAPTERS_H

/*
 * Takes a profile's name and at most one fault, such as "mlx5 removed", as RDMA_TEST_ADAPTER does.
 * Change the profile only while no link is open. A fault may begin and end at any time.
 */
void adapter_use(const char *words);

/* How often the fault has struck since adapter_use. */
int adapter_strikes(void);

#endif
