// The items that have an MQI structure.
#include "fixture.hpp"

#include <cstring>

using Headers = WithQueue;

template <class Structure>
Structure structureOf(const ImqMessage& message) {
    Structure structure;
    std::memcpy(&structure, message.bufferPointer(), sizeof structure);
    return structure;
}

TEST_F(Headers, DeadLetterHeaderWrapsAMessageAndComesOffAgain) {
    ImqDeadLetterHeader header;
    header.setDeadLetterReasonCode(MQRC_Q_FULL);
    header.setDestinationQueueName("ORDERS");
    header.setDestinationQueueManagerName("FAR");
    header.setPutApplicationName("mover");
    header.setPutApplicationType(MQAT_UNIX);
    header.setPutDate("20240229");
    header.setPutTime("23595999");
    ImqMessage sent = textMessage("\xC1\xC2");
    sent.setCharacterSet(500);
    ASSERT_TRUE(sent.writeItem(header) && queue.put(sent) && queue.get(message));

    const auto raw = structureOf<MQDLH>(message);
    EXPECT_TRUE(raw.Reason == MQRC_Q_FULL && raw.CodedCharSetId == 500);
    EXPECT_EQ(message.messageLength(), 172U + 2);
    EXPECT_TRUE(ImqItem::structureIdIs("DLH", message) && message.formatIs("MQDEAD"));

    ImqDeadLetterHeader read;
    ASSERT_TRUE(message.readItem(read));
    EXPECT_STREQ(read.destinationQueueName() + read.destinationQueueManagerName() +
                     read.putApplicationName() + read.putDate() + read.putTime() + read.format(),
                 "ORDERSFARmover2024022923595999MQSTR   ");
    EXPECT_TRUE(read.deadLetterReasonCode() == MQRC_Q_FULL &&
                read.putApplicationType() == MQAT_UNIX);

    // What goes on is the first message, with its own labels.
    ImqMessage again;
    ASSERT_TRUE(queue.put(message) && queue.get(again));
    EXPECT_TRUE(again.formatIs(MQFMT_STRING) && again.characterSet() == 500);
    EXPECT_EQ(unread(again), "\xC1\xC2");
}

TEST_F(Headers, NestAndReplaceThoseRead) {
    ImqDeadLetterHeader dead;
    ImqReferenceHeader reference;
    ImqMessage sent = textMessage("body");
    ASSERT_TRUE(sent.writeItem(reference) && sent.writeItem(dead));
    ASSERT_TRUE(queue.put(sent) && queue.get(message) && message.readItem(dead));
    ASSERT_TRUE(message.writeItem(dead) && message.setDataOffset(0));
    EXPECT_EQ(message.messageLength(), 172U + 108 + 4);
    ImqString body;
    EXPECT_TRUE(message.readItem(dead) && message.readItem(reference) && message.readItem(body));
    EXPECT_STREQ(body, "body");
    EXPECT_EQ(message.characterSet(), 1208);
}

TEST_F(Headers, ReferenceHeaderCarriesItsStrings) {
    const ImqBinary id("123456789012345678901234", 24);
    ImqReferenceHeader header;
    header.setReferenceType("FLATFILE");
    header.setInstanceId(id);
    header.setSourceEnvironment("a");
    header.setSourceName("bb");
    header.setDestinationEnvironment("ccc");
    header.setDestinationName("dddd");
    header.setLogicalLength(1);
    header.setLogicalOffset(2);
    header.setLogicalOffset2(3);
    header.setFormat(MQFMT_STRING);
    ImqMessage sent;
    ASSERT_TRUE(sent.writeItem(header) && sent.write(4, "part"));
    ASSERT_TRUE(queue.put(sent) && queue.get(message));

    const auto raw = structureOf<MQRMH>(message);
    EXPECT_TRUE(raw.StrucLength == 120 && raw.DestEnvOffset == 111 && raw.DestEnvLength == 3);
    ImqReferenceHeader read;
    ASSERT_TRUE(message.readItem(read));
    EXPECT_STREQ(read.referenceType() + read.sourceEnvironment() + read.sourceName() +
                     read.destinationEnvironment() + read.destinationName() + read.logicalLength() +
                     read.logicalOffset() + read.logicalOffset2(),
                 "FLATFILEabbcccdddd123");
    EXPECT_TRUE(read.instanceId() == id && read.headerFlags() == MQRMHF_LAST);
    EXPECT_TRUE(message.formatIs(MQFMT_STRING) && unread(message) == "part");
}

TEST(DamagedHeader, IsRefusedWhateverItsLengthsSay) {
    MQRMH sound = {MQRMH_DEFAULT};
    sound.StrucLength = sizeof sound;
    sound.SrcNameOffset = 100;
    sound.SrcNameLength = 8;
    for (MQLONG MQRMH::*field :
         {&MQRMH::StrucLength, &MQRMH::SrcNameOffset, &MQRMH::SrcNameLength}) {
        for (const MQLONG value : {INT32_MIN, -1, 101, 109, INT32_MAX}) {
            MQRMH damaged = sound;
            damaged.*field = value;
            ImqMessage message;
            message.useFullBuffer(reinterpret_cast<char*>(&damaged), sizeof damaged);
            message.setFormat(MQFMT_REF_MSG_HEADER);
            ImqReferenceHeader header;
            EXPECT_REFUSED(message, readItem(header), MQRC_STRUC_LENGTH_ERROR) << value;
        }
    }
}

TEST(DamagedHeader, SaysWhatIsWrong) {
    ImqDeadLetterHeader header;
    ImqMessage message;
    EXPECT_REFUSED(message, readItem(header), MQRC_INCONSISTENT_FORMAT);
    message.setFormat(MQFMT_DEAD_LETTER_HEADER);
    EXPECT_REFUSED(message, readItem(header), MQRC_INSUFFICIENT_DATA);
    message.setMessageLength(200);
    EXPECT_REFUSED(message, readItem(header), MQRC_STRUC_ID_ERROR);
    message.setEncoding(273);
    EXPECT_REFUSED(message, readItem(header), MQRC_ENCODING_ERROR);
    header.setPutDate("2024-02-29");
    EXPECT_REFUSED(message, writeItem(header), MQRC_DATA_TRUNCATED);
}

TEST_F(Headers, TriggerIsReadAndWrittenAsTheQueueManagerDoes) {
    ImqQueue initiation = queueOf(manager, "DEV.INIT");
    ImqQueue triggered = queueOf(manager, "DEV.TRIGGERED");
    ASSERT_TRUE(initiation.openFor());
    put(triggered, "go");
    ImqTrigger read;
    ASSERT_TRUE(initiation.get(message) && message.readItem(read));
    EXPECT_STREQ(read.queueName() + read.processName() + read.triggerData() + read.applicationId() +
                     read.environmentData() + read.userData() + read.applicationType(),
                 "DEV.TRIGGEREDDEV.PROCESSnowship&fast6");
    EXPECT_EQ(drain("DEV.TRIGGERED"), "go");

    ImqTrigger own;
    own.setQueueName("DEV.TRIGGERED");
    own.setProcessName("DEV.PROCESS");
    own.setTriggerData("now");
    own.setApplicationId("ship");
    own.setApplicationType(MQAT_UNIX);
    own.setEnvironmentData("&");
    own.setUserData("fast");
    ImqMessage written;
    ASSERT_TRUE(written.writeItem(own) && written.formatIs(MQFMT_TRIGGER));
    EXPECT_EQ(std::memcmp(written.bufferPointer(), message.bufferPointer(), 684), 0);

    MQTMC2 argument;
    ASSERT_TRUE(read.copyOut(&argument));
    const std::string line(reinterpret_cast<char*>(&argument), sizeof argument);
    EXPECT_EQ(line.substr(0, 22), "TMC    2DEV.TRIGGERED ");
    EXPECT_EQ(line.find('\0'), std::string::npos);
}
