// Opening, closing and attributes. The values are those of objects.mqsc.
#include "fixture.hpp"

#include <memory>

using Objects = WithQueue;

TEST_F(Objects, QueueManagerHasItsAttributes) {
    ImqQueueManager& m = manager;
    EXPECT_STREQ(m.name() + ',' + m.description() + ',' + m.deadLetterQueueName() + ',' +
                     m.defaultTransmissionQueueName() + ',' + m.commandInputQueueName() +
                     m.repositoryName(),
                 "QM1,For C++,DEV.DEAD.LETTER.QUEUE,DEV.XMIT,SYSTEM.ADMIN.COMMAND.QUEUE");
    EXPECT_EQ((std::vector{m.characterSet(), m.commandLevel(), m.maximumHandles(),
                           m.maximumMessageLength(), m.maximumPriority(),
                           m.maximumUncommittedMessages(), m.platform(), m.syncPointAvailability(),
                           m.triggerInterval(), m.distributionLists()}),
              (std::vector{819, 940, 200, 4194304, 9, 900, MQPL_UNIX, MQSP_AVAILABLE, 5000,
                           MQDL_SUPPORTED}));
    EXPECT_EQ(m.authorityEvent() | m.inhibitEvent() | m.localEvent() | m.performanceEvent() |
                  m.remoteEvent() | m.startStopEvent(),
              MQEVR_DISABLED);
    EXPECT_REFUSED(manager, setName("QM2"), MQRC_ATTRIBUTE_LOCKED);
}

TEST_F(Objects, QueueHasItsAttributes) {
    ImqQueue q = queueOf(manager, "DEV.DESCRIBED");
    EXPECT_STREQ(q.description() + q.initiationQueueName() + q.processName() + q.clusterName(),
                 "All setDEV.INITDEV.PROCESS");
    EXPECT_TRUE(q.creationDate().length() == 10 && q.creationTime().length() == 8);
    EXPECT_EQ((std::vector{q.defaultPriority(), q.defaultPersistence(), q.defaultInputOpenOption(),
                           q.defaultBind(), q.hardenGetBackout(), q.maximumDepth(),
                           q.maximumMessageLength(), q.messageDeliverySequence(), q.shareability(),
                           q.queueType(), q.definitionType(), q.scope(), q.usage()}),
              (std::vector{4, MQPER_PERSISTENT, MQOO_INPUT_EXCLUSIVE, MQBND_BIND_NOT_FIXED,
                           MQQA_BACKOUT_HARDENED, 77, 8000, MQMDS_FIFO, MQQA_NOT_SHAREABLE,
                           MQQT_LOCAL, MQQDT_PREDEFINED, MQSCO_Q_MGR, MQUS_NORMAL}));

    ASSERT_TRUE(q.setInhibitGet(MQQA_GET_INHIBITED) && q.setInhibitPut(MQQA_PUT_INHIBITED) &&
                q.setTriggerControl(MQTC_ON) && q.setTriggerType(MQTT_DEPTH) &&
                q.setTriggerDepth(5) && q.setTriggerMessagePriority(6) &&
                q.setTriggerData("data") && q.setDistributionLists(MQDL_SUPPORTED));
    EXPECT_EQ((std::vector{q.inhibitGet(), q.inhibitPut(), q.triggerControl(), q.triggerType(),
                           q.triggerDepth(), q.triggerMessagePriority(), q.distributionLists()}),
              (std::vector{MQQA_GET_INHIBITED, MQQA_PUT_INHIBITED, MQTC_ON, MQTT_DEPTH, 5, 6,
                           MQDL_SUPPORTED}));
    EXPECT_REFUSED(q, setTriggerData(std::string(65, 'x').c_str()), MQRC_DATA_TRUNCATED);
    EXPECT_STREQ(q.triggerData(), "data");
    ImqString base;
    EXPECT_REFUSED(q, baseQueueName(base), MQRC_SELECTOR_NOT_FOR_TYPE);
}

TEST_F(Objects, OtherKindsHaveTheirAttributes) {
    ImqQueue remote = queueOf(manager, "DEV.REMOTE");
    EXPECT_STREQ(remote.remoteQueueName() + remote.remoteQueueManagerName() +
                     remote.transmissionQueueName(),
                 "FAR.QUEUEFARDEV.XMIT");
    EXPECT_STREQ(queueOf(manager, "DEV.ALIAS").baseQueueName(), "DEV.QUEUE.1");
    ImqQueue alias = queueOf(manager, "DEV.ALIAS", MQOO_OUTPUT);
    ImqString name;
    EXPECT_TRUE(alias.resolvedQueueName(name));
    EXPECT_STREQ(name + alias.resolvedQueueManagerName(), "DEV.QUEUE.1QM1");

    ImqProcess p("DEV.PROCESS");
    p.setConnectionReference(manager);
    EXPECT_STREQ(p.description() + p.applicationId() + p.environmentData() + p.userData() +
                     p.applicationType(),
                 "Shipsship&fast6");
}

TEST_F(Objects, SayWhyTheyCannotOpen) {
    ImqQueue lone("DEV.QUEUE.1");
    EXPECT_REFUSED(lone, open(), MQRC_NO_CONNECTION_REFERENCE);
    ImqQueueManager unknown("NO.SUCH.QM");
    lone.setConnectionReference(unknown);
    EXPECT_REFUSED(lone, open(), MQRC_Q_MGR_NAME_ERROR);

    queue.setName(std::string(49, 'Q').c_str());
    EXPECT_REFUSED(queue, put(message), MQRC_DATA_TRUNCATED);
    queue.setName("DEV.NONE");
    EXPECT_EQ(queue.currentDepth(), MQIAV_UNDEFINED);
    EXPECT_EQ(queue.reasonCode(), MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_F(Objects, LockWhatTheyOpenedWith) {
    ASSERT_TRUE(queue.setQueueManagerName("QM1") && queue.setAlternateUserId("ann") &&
                queue.open());
    EXPECT_REFUSED(queue, setName("X"), MQRC_ATTRIBUTE_LOCKED);
    EXPECT_REFUSED(queue, setOpenOptions(MQOO_SET), MQRC_ATTRIBUTE_LOCKED);
    EXPECT_FALSE(queue.setQueueManagerName("X") || queue.setAlternateUserId("X"));
    EXPECT_STREQ(queue.name() + queue.queueManagerName() + queue.alternateUserId(),
                 "DEV.QUEUE.1QM1ann");
}

TEST_F(Objects, ReopenForWhatTheyLack) {
    put(queue, "x");
    EXPECT_TRUE(queue.currentDepth() == 1 && queue.get(message));
    EXPECT_EQ(queue.openOptions(), MQOO_INQUIRE | MQOO_OUTPUT | MQOO_INPUT_AS_Q_DEF);
    ASSERT_TRUE(queue.openFor(MQOO_INPUT_EXCLUSIVE));
    EXPECT_TRUE(queue.openInputCount() == 1 && queue.openOutputCount() == 1);
    EXPECT_REFUSED(queue, openFor(MQOO_BROWSE), MQRC_REOPEN_EXCL_INPUT_ERROR);
    EXPECT_TRUE(queue.close() && !queue.openStatus());

    ImqQueue limited = queueOf(manager, "DEV.PUT.ONLY");
    put(limited, "a");
    EXPECT_REFUSED(limited, get(message), MQRC_NOT_AUTHORIZED);
    put(limited, "b");
}

TEST_F(Objects, DoNotReopenAtTheCostOfTheirPlace) {
    put(queue, "x");
    gmo.setOptions(MQGMO_BROWSE_FIRST);
    ASSERT_TRUE(queue.get(message, gmo));
    gmo.setOptions(MQGMO_MSG_UNDER_CURSOR);
    EXPECT_REFUSED(queue, get(message, gmo), MQRC_CURSOR_NOT_VALID);
    gmo.setOptions(MQGMO_BROWSE_FIRST);
    ASSERT_TRUE(queue.get(message, gmo));
    gmo.setOptions(MQGMO_MSG_UNDER_CURSOR);
    EXPECT_TRUE(queue.get(message, gmo));

    pmo.setOptions(MQPMO_LOGICAL_ORDER | MQPMO_SYNCPOINT);
    message.setMessageFlags(MQMF_MSG_IN_GROUP);
    ASSERT_TRUE(queue.put(message, pmo));
    EXPECT_REFUSED(queue, openFor(MQOO_SET), MQRC_INCOMPLETE_GROUP);
}

TEST_F(Objects, KeepTheirDynamicQueues) {
    ImqQueue temporary = queueOf(manager, "DEV.APP.MODEL.QUEUE");
    ASSERT_TRUE(temporary.setDynamicQueueName("DEV.CPP.*") && temporary.open());
    EXPECT_STREQ(temporary.name()(0, 8) + temporary.dynamicQueueName(), "DEV.CPP.DEV.CPP.*");
    EXPECT_REFUSED(temporary, put(message), MQRC_REOPEN_TEMPORARY_Q_ERROR);
    ImqQueue blind = queueOf(manager, "DEV.APP.MODEL.QUEUE", MQOO_OUTPUT);
    ASSERT_TRUE(blind.open());
    EXPECT_REFUSED(blind, get(message), MQRC_REOPEN_INQUIRE_ERROR);

    ImqQueue lasting = queueOf(manager, "DEV.LASTING.MODEL");
    lasting.setDynamicQueueName("DEV.CPP.*");
    lasting.setCloseOptions(MQCO_DELETE_PURGE);
    put(lasting, "x");
    EXPECT_TRUE(lasting.get(message) && lasting.close());
    EXPECT_REFUSED(lasting, open(), MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_F(Objects, MayBeDestroyedInAnyOrder) {
    auto owner = std::make_unique<ImqQueueManager>();
    auto first = std::make_unique<ImqQueue>(queueOf(*owner, "DEV.QUEUE.1", MQOO_OUTPUT));
    ASSERT_TRUE(first->open());
    ImqQueue copy = *first;
    EXPECT_TRUE(!copy.openStatus() && copy.open() && queue.openOutputCount() == 2);
    EXPECT_TRUE(owner->firstManagedObject() == &copy && copy.nextManagedObject() == first.get() &&
                first->previousManagedObject() == &copy);
    first.reset();
    EXPECT_EQ(queue.openOutputCount(), 1);
    owner.reset();
    EXPECT_EQ(queue.openOutputCount(), 0);
    EXPECT_REFUSED(copy, put(message), MQRC_NO_CONNECTION_REFERENCE);
}
