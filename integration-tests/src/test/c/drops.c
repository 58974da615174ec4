/* Makes ten samples, and drops one in the middle and the last two. */
#include "examples/example.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        quit(2, "Usage: drops --connect ADDRESS");
    }
    rdmc_link link;
    open_link(&link, RDMC_SENDER, argv + 1, (rdmc_options){.stream = "rig"});
    stay_connected(&link);
    for (int64_t step = 0; step < 10; step++) {
        sample out;
        rdmc_message message = simulate(step, &out);
        if (step == 4 || step >= 8) {
            rdmc_drop(&link, 1);
        } else if (rdmc_send(&link, &message) != RDMC_OK) {
            quit(1, rdmc_error(&link));
        }
    }
    rdmc_result result = rdmc_finish(&link, PATIENCE_MS);
    rdmc_close(&link);
    return result == RDMC_OK ? 0 : 1;
}
