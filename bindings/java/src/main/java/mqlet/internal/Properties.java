package mqlet.internal;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** Properties in a packet: each is its name, a letter for its type, and its value. */
final class Properties {
    private Properties() {
    }

    static byte[] pack(Map<String, Object> properties) throws Failure {
        var packet = new Packet();
        for (var property : properties.entrySet()) {
            packet.text(property.getKey());
            var value = property.getValue();
            if (value == null) {
                packet.number('N', 1);
            } else if (value instanceof Boolean flag) {
                packet.number('Z', 1).number(flag ? 1 : 0, 1);
            } else if (value instanceof Byte number) {
                packet.number('B', 1).number(number, Byte.BYTES);
            } else if (value instanceof Short number) {
                packet.number('S', 1).number(number, Short.BYTES);
            } else if (value instanceof Integer number) {
                packet.number('I', 1).number(number, Integer.BYTES);
            } else if (value instanceof Long number) {
                packet.number('J', 1).number(number, Long.BYTES);
            } else if (value instanceof Float number) {
                packet.number('F', 1).number(Float.floatToIntBits(number), Float.BYTES);
            } else if (value instanceof Double number) {
                packet.number('D', 1).number(Double.doubleToLongBits(number), Double.BYTES);
            } else {
                packet.number('T', 1).text((String) value);
            }
        }
        return packet.toArray();
    }

    /** Of several properties with one name, the first counts. */
    static Map<String, Object> unpack(ByteBuffer packet) {
        var properties = new LinkedHashMap<String, Object>();
        while (packet.hasRemaining()) {
            var name = Packet.readText(packet);
            Object value = switch (packet.get()) {
                case 'Z' -> packet.get() != 0;
                case 'B' -> packet.get();
                case 'S' -> packet.getShort();
                case 'I' -> packet.getInt();
                case 'J' -> packet.getLong();
                case 'F' -> packet.getFloat();
                case 'D' -> packet.getDouble();
                case 'T' -> Packet.readText(packet);
                default -> null;
            };
            properties.putIfAbsent(name, value);
        }
        return properties;
    }
}
