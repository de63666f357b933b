// The benchmarks' workloads, as tests/suites/bench.sh describes them.
#include <imqi.hpp>

#include <iostream>
#include <string>

namespace {

void check(bool hasSucceeded, const char* step, const ImqError& object) {
    if (!hasSucceeded) {
        std::cerr << step << " failed with reason " << object.reasonCode() << '\n';
        std::exit(EXIT_FAILURE);
    }
}

void putAll(ImqQueue& queue, size_t size, long count, bool commits) {
    ImqQueueManager& manager = *queue.connectionReference();
    ImqMessage message;
    message.setPersistence(MQPER_NOT_PERSISTENT);
    check(message.setMessageLength(size), "setMessageLength", message);
    ImqPutMessageOptions options;
    options.setOptions(MQPMO_NEW_MSG_ID);
    options.setSyncPointParticipation(commits);
    for (; count > 0; --count) {
        check(queue.put(message, options), "put", queue);
        check(!commits || manager.commit(), "commit", manager);
    }
}

void getAll(ImqQueue& queue, size_t size, long count) {
    ImqMessage message;
    ImqGetMessageOptions options;
    options.setMatchOptions(MQMO_NONE);
    for (; count > 0; --count) {
        check(queue.get(message, options) && message.messageLength() == size, "get", queue);
    }
}

} // namespace

int main() {
    ImqQueueManager manager;
    ImqQueue queue("DEV.QUEUE.1");
    queue.setConnectionReference(manager);
    queue.setOpenOptions(MQOO_OUTPUT | MQOO_INPUT_AS_Q_DEF);
    check(queue.open(), "open", queue);

    std::string workload;
    size_t size = 0;
    long count = 0;
    while (std::cin >> workload >> size >> count) {
        if (workload == "get") {
            getAll(queue, size, count);
        } else {
            check(workload == "put" || workload == "commit", workload.c_str(), queue);
            putAll(queue, size, count, workload == "commit");
        }
        std::cout << "done" << std::endl;
    }
    check(std::cin.eof(), "reading the input", queue);
    check(manager.disconnect(), "disconnect", manager);
}
