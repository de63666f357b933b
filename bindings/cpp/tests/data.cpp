// Strings, bytes and buffers, which need no queue manager.
#include "fixture.hpp"

#include <cstdint>
#include <cstring>

TEST(String, JoinsTextAndNumbers) {
    ImqString text = "<" + ImqString('a') + 'b' + "c" + ImqString("d") + 1 + 2L + 0.5;
    EXPECT_STREQ(text, "<abcd120.500000");
    text = "x";
    text += text;
    EXPECT_TRUE(text.pasteIn(2.0, "%.1f") && text.pasteIn(-7L) && text.pasteIn("a\0b", 3));
    EXPECT_STREQ(text.upperCase(), "XX2.0-7A.B");
    EXPECT_TRUE(text(1) == "x" && text(2, 3) == "2.0" && text(7, 0) == "a.b" && text(99) == "");
}

TEST(String, ComparesTextRatherThanAddresses) {
    const ImqString b = "b";
    char same[] = "b";
    EXPECT_TRUE(b == same && same == b && b == ImqString(b) && b != "c");
    EXPECT_TRUE("a" < b && b > "a" && b <= same && b >= same && !(b < same));
    EXPECT_TRUE(b.compare("a") > 0 && b.compare("ba") < 0);
}

TEST(String, CutsNumbersAndTokens) {
    ImqString text = " -1 0 +55 ";
    std::string found;
    for (long number = 0; text.cutOut(number) != 0;) {
        found += std::to_string(number) + ',';
    }
    EXPECT_STREQ(text, " ");

    text = "C:/usr//lib";
    ImqString token;
    EXPECT_EQ(text.cutOut(token, ':') + text.stripLeading(':'), 2U);
    while (text.cutOut(token, '/') != 0) {
        found += token + ',';
    }
    EXPECT_EQ(found, "-1,0,55,usr,lib,");

    long number = 3;
    EXPECT_EQ(ImqString("99999999999999999999").copyOut(number), 0U);
    EXPECT_EQ(number, 3);
}

TEST(String, FindsStripsAndPads) {
    ImqString text = "abab  ";
    size_t offset = 1;
    EXPECT_TRUE(text.find("ab", offset) && offset == 2 && text.find("") && !text.find("c"));
    EXPECT_EQ(text.stripTrailing(), 2U);
    char field[7] = {};
    EXPECT_TRUE(text.copyOut(field, 6, '*'));
    EXPECT_STREQ(field, "abab**");
    EXPECT_REFUSED(text, copyOut(field, 3), MQRC_DATA_TRUNCATED);
    EXPECT_REFUSED(text, set(nullptr, 1), MQRC_NULL_POINTER);
    EXPECT_TRUE(text.set("ab\0d", 4) && text.length() == 2);
}

TEST(String, LendsItsStorage) {
    ImqString text = "ab";
    EXPECT_REFUSED(text, setStorage(2), MQRC_DATA_TRUNCATED);
    ASSERT_TRUE(text.setStorage(100));
    std::memcpy(text, "written", 8);
    text[0] = 'W';
    text += '!';
    EXPECT_STREQ(text, "Written!");
    EXPECT_EQ(text.storage(), 100U);
}

// Measuring the text at each append would read a million megabytes.
TEST(String, GrowsByManyAppends) {
    const std::string piece(400, 'x');
    ImqString text;
    for (int i = 0; i < 70000; ++i) {
        text += piece.c_str();
    }
    text += '\0';
    EXPECT_EQ(text.length(), 28000000U);
    char* kept = text;
    text += 'y';
    kept[2] = '\0';
    text += 'z';
    EXPECT_STREQ(text, "xxz");
}

TEST(String, KnowsItsLengthAfterEveryChange) {
    const auto grown = [](ImqString& text) -> ImqString& {
        return text += std::string(100, ' ').append("a  ").c_str();
    };
    ImqString texts[5];
    ImqString roomy = "ab";
    ASSERT_TRUE(roomy.setStorage(50) && grown(texts[0]).setStorage(200));
    grown(texts[1]).stripLeading();
    grown(texts[2]).stripTrailing();
    grown(texts[3])[7] = '\0';
    grown(texts[4]) = roomy;
    std::string lengths;
    for (const ImqString& text : texts) {
        lengths += std::to_string(text.length()) + ',';
    }
    EXPECT_EQ(lengths, "103,3,101,7,2,");
}

TEST(Binary, HoldsAnyBytes) {
    ImqBinary bytes("\0\0a", 3);
    ImqMessage message = textMessage("old");
    ImqBinary copy;
    EXPECT_REFUSED(message, readItem(copy), MQRC_INCONSISTENT_FORMAT);
    EXPECT_TRUE(message.writeItem(bytes) && message.setDataOffset(0) && message.readItem(copy));
    EXPECT_TRUE(copy == bytes && !copy.isNull() && message.dataLength() == 0);

    char field[4];
    EXPECT_TRUE(bytes.copyOut(field, 4, '*') && std::memcmp(field, "\0\0a*", 4) == 0);
    EXPECT_REFUSED(bytes, copyOut(field, 2), MQRC_DATA_TRUNCATED);
    EXPECT_TRUE(bytes.set(bytes.dataPointer(), 2) && bytes.isNull() && bytes.dataLength() == 2);
    EXPECT_REFUSED(bytes, setDataLength(SIZE_MAX), MQRC_STORAGE_NOT_AVAILABLE);
}

TEST(Item, WithAFormatOfItsOwnReplacesTheData) {
    ImqBinary bytes("ab", 2);
    ImqString text("order");
    ImqTrigger trigger;
    ImqMessage message = textMessage("old");
    EXPECT_TRUE(message.writeItem(trigger) && message.formatIs(MQFMT_TRIGGER));
    EXPECT_EQ(message.messageLength(), 684U);
    EXPECT_TRUE(message.writeItem(text) && message.formatIs(MQFMT_STRING));
    EXPECT_EQ(std::string(message.bufferPointer(), message.messageLength()), "order");
    EXPECT_TRUE(message.writeItem(bytes) && message.formatIs(MQFMT_NONE));
    EXPECT_EQ(std::string(message.bufferPointer(), message.messageLength()), "ab");
}

TEST(Cache, GrowsAndReadsInOrder) {
    ImqCache cache;
    ASSERT_TRUE(cache.write(3, "abc") && cache.write(3, cache.bufferPointer()));
    char part[4] = {};
    EXPECT_TRUE(cache.setDataOffset(1) && cache.read(3, part));
    EXPECT_STREQ(part, "bca");
    EXPECT_EQ(unread(ImqCache(cache)), "bc");
    EXPECT_REFUSED(cache, read(3, part), MQRC_INSUFFICIENT_DATA);
    EXPECT_REFUSED(cache, write(1, nullptr), MQRC_NULL_POINTER);
    EXPECT_REFUSED(cache, moreBytes(SIZE_MAX), MQRC_STORAGE_NOT_AVAILABLE);
    EXPECT_TRUE(cache.resizeBuffer(2) && cache.messageLength() == 2 && cache.dataOffset() == 2);
    EXPECT_TRUE(cache.setDataOffset(9) && cache.messageLength() == 9);
}

TEST(Cache, StaysInsideALentBuffer) {
    char buffer[4] = {'a', 'b', 'c', 'd'};
    ImqCache cache;
    ASSERT_TRUE(cache.useFullBuffer(buffer, 4) && !cache.automaticBuffer());
    EXPECT_EQ(unread(cache), "abcd");
    EXPECT_REFUSED(cache, write(5, "12345"), MQRC_INSUFFICIENT_BUFFER);
    EXPECT_REFUSED(cache, resizeBuffer(5), MQRC_BUFFER_NOT_AUTOMATIC);
    cache = textMessage("12345");
    EXPECT_TRUE(cache.reasonCode() == MQRC_INSUFFICIENT_BUFFER && cache.messageLength() == 0);
    cache.clearErrorCodes();
    EXPECT_EQ(cache.completionCode(), MQCC_OK);
    EXPECT_TRUE(cache.useEmptyBuffer(nullptr, 0) && cache.write(5, "12345") && buffer[0] == 'a');
}
