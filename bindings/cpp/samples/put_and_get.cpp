// Puts a message in one unit of work, and gets it in another. MQSERVER names the queue manager.
#include <imqi.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

// To return is enough: the queue manager object's destructor backs out.
int report(const char* step, const ImqError& object) {
    (void)std::fprintf(stderr, "%s failed with reason %d\n", step, object.reasonCode());
    return EXIT_FAILURE;
}

} // namespace

int main(int argc, char* argv[]) {
    ImqQueueManager manager;
    if (!manager.connect()) {
        return report("connect", manager);
    }

    ImqQueue queue(argc > 1 ? argv[1] : "DEV.QUEUE.1");
    queue.setConnectionReference(manager);
    queue.setOpenOptions(MQOO_OUTPUT | MQOO_INPUT_AS_Q_DEF);
    if (!queue.open()) {
        return report("open", queue);
    }

    ImqString order("order 17");
    ImqMessage message;
    message.setPersistence(MQPER_PERSISTENT);
    if (!message.writeItem(order)) {
        return report("write", message);
    }

    ImqPutMessageOptions putOptions;
    putOptions.setSyncPointParticipation(true);
    if (!manager.begin()) {
        return report("begin", manager);
    }
    if (!queue.put(message, putOptions)) {
        return report("put", queue);
    }
    if (!manager.commit()) {
        return report("commit", manager);
    }

    // The put left its id in the message, so this gets that very one.
    ImqGetMessageOptions getOptions;
    getOptions.setSyncPointParticipation(true);
    if (!manager.begin()) {
        return report("begin", manager);
    }
    if (!queue.get(message, getOptions)) {
        return report("get", queue);
    }
    ImqString text;
    if (!message.readItem(text)) {
        return report("read", message);
    }
    std::printf("got %s\n", static_cast<const char*>(text));
    if (!manager.commit()) {
        return report("commit", manager);
    }

    if (!queue.close()) {
        return report("close", queue);
    }
    return manager.disconnect() ? EXIT_SUCCESS : report("disconnect", manager);
}
