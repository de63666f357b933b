// Putting and getting.
#include "fixture.hpp"

using Messages = WithQueue;

TEST_F(Messages, KeepTheirDescriptor) {
    const ImqBinary id("123456789012345678901234", 24);
    const ImqBinary token("12345678901234567890123456789012", 32);
    ImqMessage sent = textMessage("x");
    sent.setMessageType(MQMT_REQUEST);
    sent.setReplyToQueueName("REPLIES");
    sent.setReplyToQueueManagerName("FAR");
    sent.setPriority(7);
    sent.setPersistence(MQPER_PERSISTENT);
    sent.setReport(MQRO_PAN);
    sent.setFeedback(MQFB_APPL_FIRST);
    sent.setExpiry(60000);
    sent.setMessageFlags(MQMF_LAST_MSG_IN_GROUP | MQMF_LAST_SEGMENT);
    sent.setSequenceNumber(3);
    sent.setOffset(5);
    sent.setOriginalLength(1);
    sent.setUserId("ann");
    sent.setApplicationIdData("id");
    sent.setApplicationOriginData("here");
    sent.setPutApplicationName("till");
    sent.setPutApplicationType(MQAT_CICS);
    sent.setPutDate("20240229");
    sent.setPutTime("12000000");
    ASSERT_TRUE(sent.setCorrelationId(id) && sent.setGroupId(id) && sent.setAccountingToken(token));
    EXPECT_REFUSED(sent, setMessageId(token), MQRC_BINARY_DATA_LENGTH_ERROR);
    pmo.setOptions(MQPMO_SET_ALL_CONTEXT);
    ASSERT_TRUE(queue.put(sent, pmo) && queue.get(message, gmo)) << queue.reasonCode();

    const ImqMessage& m = message;
    EXPECT_STREQ(m.replyToQueueName() + m.replyToQueueManagerName() + m.userId() +
                     m.applicationIdData() + m.applicationOriginData() + m.putApplicationName() +
                     m.putDate() + m.putTime(),
                 "REPLIESFARannidheretill2024022912000000");
    EXPECT_EQ(
        (std::vector{m.messageType(), m.priority(), m.persistence(), m.report(), m.feedback(),
                     m.sequenceNumber(), m.offset(), m.originalLength(), m.putApplicationType()}),
        (std::vector{MQMT_REQUEST, 7, MQPER_PERSISTENT, MQRO_PAN, MQFB_APPL_FIRST, 3, 5, 1,
                     MQAT_CICS}));
    EXPECT_TRUE(m.expiry() > 0 && m.expiry() <= 60000);
    EXPECT_TRUE(m.correlationId() == id && m.groupId() == id && m.accountingToken() == token);
    EXPECT_TRUE(m.messageId() == sent.messageId() && !m.messageId().isNull());
    EXPECT_TRUE(gmo.groupStatus() == MQGS_LAST_MSG_IN_GROUP &&
                gmo.segmentStatus() == MQSS_LAST_SEGMENT);
    EXPECT_STREQ(pmo.resolvedQueueManagerName() + pmo.resolvedQueueName() + gmo.resolvedQueueName(),
                 "QM1DEV.QUEUE.1DEV.QUEUE.1");
}

TEST_F(Messages, AreMatchedByTheirIds) {
    put(queue, "first");
    ImqMessage second = textMessage("second");
    ASSERT_TRUE(queue.put(second) && message.setMessageId(second.messageId()) &&
                queue.get(message));
    EXPECT_EQ(unread(message), "second");
    gmo.setOptions(MQGMO_WAIT);
    gmo.setWaitInterval(10);
    EXPECT_REFUSED(queue, get(message, gmo), MQRC_NO_MSG_AVAILABLE);
    EXPECT_EQ(message.messageLength(), 0U);
    message.setMessageId();
    EXPECT_TRUE(queue.get(message) && unread(message) == "first");
}

TEST_F(Messages, FillAnAutomaticBufferWhole) {
    for (const MQLONG options : {MQGMO_NONE, MQGMO_ACCEPT_TRUNCATED_MSG, MQGMO_BROWSE_NEXT}) {
        const std::string text(100000, 'x');
        put(queue, text.c_str());
        ImqQueue reader = queue;
        ImqMessage got;
        gmo.setOptions(options);
        EXPECT_TRUE(reader.get(got, gmo) && unread(got) == text && gmo.options() == options);
        EXPECT_EQ(drain().size(), options == MQGMO_BROWSE_NEXT ? text.size() : 0);
    }
}

TEST_F(Messages, HaveRoomToGrowInConversion) {
    ImqMessage sent = textMessage(std::string(5000, '\xE9').c_str());
    sent.setCharacterSet(819);
    gmo.setOptions(MQGMO_CONVERT);
    ASSERT_TRUE(queue.put(sent) && queue.get(message, gmo));
    EXPECT_EQ(queue.reasonCode(), MQRC_NONE);
    EXPECT_TRUE(message.messageLength() == 10000 && unread(message).substr(0, 2) == "\xC3\xA9");
}

TEST_F(Messages, ComeWholeAndUnconvertedIfConversionOutgrowsTheirRoom) {
    const std::string text(3000, '\xE9');
    ImqMessage sent = textMessage(text.c_str());
    sent.setCharacterSet(819);
    gmo.setOptions(MQGMO_CONVERT);
    ASSERT_TRUE(queue.put(sent) && queue.get(message, gmo));
    EXPECT_EQ(queue.reasonCode(), MQRC_CONVERTED_MSG_TOO_BIG);
    EXPECT_TRUE(unread(message) == text && message.characterSet() == 819);
}

TEST_F(Messages, AreNotPutEmptyAfterACopyThatDidNotFit) {
    char buffer[4] = {};
    message.useEmptyBuffer(buffer, sizeof buffer);
    message = textMessage("12345");
    EXPECT_EQ(message.reasonCode(), MQRC_INSUFFICIENT_BUFFER);
    EXPECT_REFUSED(queue, put(message), MQRC_INSUFFICIENT_BUFFER);
    message = textMessage("1234");
    EXPECT_TRUE(queue.put(message));
    EXPECT_EQ(drain(), "1234");
}

TEST_F(Messages, AreCutOnlyOnRequest) {
    put(queue, "0123456789");
    EXPECT_REFUSED(queue, get(message, 4), MQRC_TRUNCATED_MSG_FAILED);
    char buffer[6];
    message.useEmptyBuffer(buffer, sizeof buffer);
    EXPECT_REFUSED(queue, get(message), MQRC_TRUNCATED_MSG_FAILED);
    EXPECT_EQ(message.totalMessageLength(), 10U);
    gmo.setOptions(MQGMO_ACCEPT_TRUNCATED_MSG);
    EXPECT_TRUE(queue.get(message, gmo, 100) && queue.reasonCode() == MQRC_TRUNCATED_MSG_ACCEPTED);
    EXPECT_EQ(unread(message), "012345");
}

TEST_F(Messages, DoNotGoWithAFieldThatWasRefused) {
    message.setReplyToQueueName("OLD");
    EXPECT_REFUSED(message, setReplyToQueueName(std::string(49, 'Q').c_str()), MQRC_DATA_TRUNCATED);
    message.setFormat(MQFMT_STRING);
    EXPECT_REFUSED(queue, put(message), MQRC_DATA_TRUNCATED);
    EXPECT_TRUE(message.setReplyToQueueName(std::string(48, 'Q').c_str()) && queue.put(message));
    EXPECT_TRUE(queue.get(message) && message.replyToQueueName().length() == 48);
}

TEST_F(Messages, PassTheirContextOn) {
    ImqQueue next = queueOf(manager, "DEV.QUEUE.2");
    ImqMessage sent;
    sent.setUserId("ann");
    pmo.setOptions(MQPMO_SET_IDENTITY_CONTEXT);
    ASSERT_TRUE(queue.put(sent, pmo));
    pmo.setOptions(MQPMO_PASS_ALL_CONTEXT);
    EXPECT_REFUSED(next, put(message, pmo), MQRC_CONTEXT_OBJECT_NOT_VALID);
    pmo.setContextReference(queue);
    EXPECT_REFUSED(next, put(message, pmo), MQRC_CONTEXT_OPEN_ERROR);

    ASSERT_TRUE(queue.openFor(MQOO_INPUT_SHARED | MQOO_SAVE_ALL_CONTEXT) && queue.get(message));
    EXPECT_REFUSED(queue, openFor(MQOO_BROWSE), MQRC_REOPEN_SAVED_CONTEXT_ERR);
    ImqMessage passed;
    ASSERT_TRUE(next.put(passed, pmo) && next.get(passed));
    EXPECT_STREQ(passed.userId(), "ann");
}

class List : public WithQueue {
protected:
    void SetUp() override {
        list.setConnectionReference(manager);
        queue.setDistributionListReference(list);
        other.setDistributionListReference(list);
    }

    ImqDistributionList list;
    ImqQueue other{"DEV.QUEUE.2"};
};

TEST_F(List, GivesEachQueueItsOwnFields) {
    const ImqBinary id("123456789012345678901234", 24);
    other.setCorrelationId(id);
    other.setFeedback(MQFB_APPL_FIRST);
    pmo.setRecordFields(MQPMRF_MSG_ID | MQPMRF_CORREL_ID | MQPMRF_FEEDBACK);
    ASSERT_TRUE(list.put(message, pmo)) << list.reasonCode();

    ImqMessage first;
    ImqMessage second;
    other.setConnectionReference(manager);
    ASSERT_TRUE(queue.get(first) && other.get(second));
    EXPECT_TRUE(first.messageId() == queue.messageId() && first.correlationId().isNull());
    EXPECT_TRUE(second.messageId() == other.messageId() && second.correlationId() == id);
    EXPECT_EQ(second.feedback(), MQFB_APPL_FIRST);
}

TEST_F(List, FailsUnlessEveryQueueGetsTheMessage) {
    for (const auto& [name, reason] :
         {std::pair{"DEV.SHUT", MQRC_PUT_INHIBITED}, {"DEV.NONE", MQRC_UNKNOWN_OBJECT_NAME}}) {
        other.setName(name);
        message = textMessage("x");
        EXPECT_REFUSED(list, put(message), MQRC_MULTIPLE_REASONS);
        EXPECT_EQ(queue.completionCode(), MQCC_OK);
        EXPECT_EQ(other.reasonCode(), reason);
        EXPECT_EQ(drain(), "x");
    }
}

TEST_F(List, FollowsItsQueuesAsTheyComeAndGo) {
    put(list, "a");
    {
        ImqQueue third("DEV.QUEUE.3");
        third.setDistributionListReference(list);
        EXPECT_TRUE(list.firstDistributedQueue() == &third &&
                    third.nextDistributedQueue() == &other &&
                    other.previousDistributedQueue() == &third);
        other.setDistributionListReference();
        put(list, "b");
    }
    put(list, "c");
    EXPECT_EQ(drain() + ' ' + drain("DEV.QUEUE.2") + ' ' + drain("DEV.QUEUE.3"), "abc a b");
    list = ImqDistributionList(list);
    EXPECT_EQ(queue.distributionListReference(), nullptr);
    EXPECT_REFUSED(list, put(message), MQRC_DISTRIBUTION_LIST_EMPTY);
}
