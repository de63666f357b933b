package mqlet.internal;

import java.util.Map;

/**
 * What a get brought.
 *
 * @param warning the reason for a warning, or 0
 * @param fullLength the length of the message before any truncation
 * @param properties the properties, if JMS asked for them
 * @param body the data after their headers
 */
public record Got(int warning, int fullLength, Map<String, Object> properties, Buffer body) {
}
