package mqlet.internal;

import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.SimpleTimeZone;

/** The date and time in a message descriptor, which are digits in UTC. */
public final class PutTime {
    // Not one of the named zones, which would load the whole database of them.
    private static final GregorianCalendar TEMPLATE =
        new GregorianCalendar(new SimpleTimeZone(0, "UTC"), Locale.ROOT);

    static {
        TEMPLATE.clear();
    }

    private PutTime() {
    }

    /** Null if the descriptor has none. */
    public static GregorianCalendar read(Md md) {
        int date = number(md.putDate());
        int time = number(md.putTime());
        if (date < 0 || time < 0) {
            return null;
        }
        // A new one would first work out the present time.
        var calendar = (GregorianCalendar) TEMPLATE.clone();
        calendar.set(date / 10_000, date / 100 % 100 - 1, date % 100,
            time / 1_000_000, time / 10_000 % 100, time / 100 % 100);
        calendar.set(Calendar.MILLISECOND, time % 100 * 10);
        return calendar;
    }

    public static void write(Md md, GregorianCalendar when) throws Failure {
        var utc = when.toInstant().atZone(ZoneOffset.UTC);
        md.putDate(String.format(Locale.ROOT, "%tY%<tm%<td", utc));
        md.putTime(String.format(Locale.ROOT, "%tH%<tM%<tS%<tL", utc).substring(0, 8));
    }

    private static int number(String digits) {
        int number = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = digits.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = 10 * number + digit;
        }
        return number;
    }
}
