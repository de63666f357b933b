package mqlet.interop;

import static com.ibm.mq.constants.MQConstants.*;
import static mqlet.interop.Mqi.*;
import static org.junit.jupiter.api.Assertions.*;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import java.util.List;

/** The queue manager's conversions, beside Java's character sets. */
final class TextScenarios {
    /** A CCSID, Java's name for it, and text that it can hold. */
    private record Page(int ccsid, String charset, String text) {
    }

    private static final String WESTERN = "Grüße [a|b] ^!¬";
    private static final String JAPANESE = "注文 12 件、ｶﾅとかな";

    private static final List<Page> PAGES = List.of(
        new Page(819, "ISO-8859-1", WESTERN),
        new Page(37, "IBM037", WESTERN),
        new Page(500, "IBM500", WESTERN),
        new Page(1047, "IBM1047", WESTERN),
        new Page(1140, "IBM01140", WESTERN + "€"),
        new Page(1200, "UTF-16BE", JAPANESE + "😀"),
        new Page(932, "windows-31j", JAPANESE),
        new Page(943, "x-IBM943C", JAPANESE),
        new Page(954, "EUC-JP", JAPANESE),
        new Page(1251, "windows-1251", "Заказ № 12, Ёж"));

    private static byte[] getAs(MQQueue queue, int ccsid) throws Exception {
        var got = new MQMessage();
        got.characterSet = ccsid;
        queue.get(got, getOptions(MQGMO_CONVERT, 0));
        assertEquals(ccsid, got.characterSet);
        return data(got);
    }

    @Scenario
    void eachPageIsWrittenAndRead(Bench bench) throws Exception {
        var queue = bench.open();
        for (var page : PAGES) {
            var bytes = page.text.getBytes(page.charset);
            put(queue, page.text);
            assertArrayEquals(bytes, getAs(queue, page.ccsid), page.charset);

            var sent = message(bytes);
            sent.format = MQFMT_STRING;
            sent.characterSet = page.ccsid;
            queue.put(sent);
            assertEquals(page.text, new String(getAs(queue, 1208), "UTF-8"), page.charset);
        }
    }

    @Scenario
    void bytesAreNotConverted(Bench bench) throws Exception {
        var queue = bench.open();
        queue.put(message(pattern(8)));
        var got = new MQMessage();
        got.characterSet = 500;
        assertReason(MQRC_FORMAT_ERROR, () -> queue.get(got, getOptions(MQGMO_CONVERT, 0)));
        assertArrayEquals(pattern(8), data(got));
        assertHolds(queue);
    }

    @Scenario
    void textThatIsBrokenIsNotConverted(Bench bench) throws Exception {
        var queue = bench.open();
        var sent = message("a");
        sent.write(0xff);
        queue.put(sent);
        assertReason(MQRC_NOT_CONVERTED, () -> getAs(queue, 500));
        assertHolds(queue);
    }
}
