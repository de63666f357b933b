package mqlet.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The properties of a message, with the conversions that JMS allows between their types. */
abstract class MessageProperties extends MessageHeaders {
    private static final Set<Class<?>> TYPES = Set.of(Boolean.class, Byte.class, Short.class,
        Integer.class, Long.class, Float.class, Double.class, String.class);

    final Map<String, Object> properties = new LinkedHashMap<>();
    boolean arePropertiesReadOnly;

    @Override
    public void clearProperties() {
        properties.clear();
        arePropertiesReadOnly = false;
    }

    @Override
    public boolean propertyExists(String name) {
        return properties.containsKey(name);
    }

    @Override
    public Enumeration<String> getPropertyNames() {
        return Collections.enumeration(List.copyOf(properties.keySet()));
    }

    @Override
    public Object getObjectProperty(String name) {
        return properties.get(name);
    }

    @Override
    public String getStringProperty(String name) {
        var value = properties.get(name);
        return value == null ? null : value.toString();
    }

    @Override
    public boolean getBooleanProperty(String name) throws JMSException {
        return properties.get(name) instanceof Boolean value
            ? value : Boolean.parseBoolean(text(name, "boolean"));
    }

    @Override
    public byte getByteProperty(String name) throws JMSException {
        return properties.get(name) instanceof Byte value
            ? value : Byte.parseByte(text(name, "byte"));
    }

    @Override
    public short getShortProperty(String name) throws JMSException {
        var value = properties.get(name);
        return value instanceof Byte || value instanceof Short
            ? ((Number) value).shortValue() : Short.parseShort(text(name, "short"));
    }

    @Override
    public int getIntProperty(String name) throws JMSException {
        var value = properties.get(name);
        return fitsInt(value) ? ((Number) value).intValue() : Integer.parseInt(text(name, "int"));
    }

    @Override
    public long getLongProperty(String name) throws JMSException {
        var value = properties.get(name);
        return fitsInt(value) || value instanceof Long
            ? ((Number) value).longValue() : Long.parseLong(text(name, "long"));
    }

    @Override
    public float getFloatProperty(String name) throws JMSException {
        return properties.get(name) instanceof Float value
            ? value : Float.parseFloat(text(name, "float"));
    }

    @Override
    public double getDoubleProperty(String name) throws JMSException {
        var value = properties.get(name);
        return value instanceof Float || value instanceof Double
            ? ((Number) value).doubleValue() : Double.parseDouble(text(name, "double"));
    }

    @Override
    public void setObjectProperty(String name, Object value) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("a property needs a name");
        }
        if (arePropertiesReadOnly) {
            throw new MessageNotWriteableException("call clearProperties on a message received");
        }
        if (!isIdentifier(name) || Names.isForeign(name)) {
            throw new MessageFormatException("a property cannot have the name \"" + name + "\"");
        }
        if (value != null && !TYPES.contains(value.getClass())) {
            throw new MessageFormatException("a property cannot hold a " + value.getClass());
        }
        properties.put(name, value);
    }

    @Override
    public void setBooleanProperty(String name, boolean value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setByteProperty(String name, byte value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setShortProperty(String name, short value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setIntProperty(String name, int value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setLongProperty(String name, long value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setFloatProperty(String name, float value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setDoubleProperty(String name, double value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public void setStringProperty(String name, String value) throws JMSException {
        setObjectProperty(name, value);
    }

    /** The value of an integer property that need not be there. */
    final int getIntProperty(String name, int otherwise) throws JMSException {
        try {
            return properties.get(name) == null ? otherwise : getIntProperty(name);
        } catch (NumberFormatException error) {
            throw Errors.caused(new MessageFormatException(name + " must be an int"), error);
        }
    }

    /** A value that is no number of the type wanted must be text, or be missing. */
    private String text(String name, String wanted) throws MessageFormatException {
        var value = properties.get(name);
        if (value == null || value instanceof String) {
            return (String) value;
        }
        throw new MessageFormatException(
            name + " is a " + value.getClass().getSimpleName() + ", which is no " + wanted);
    }

    private static boolean fitsInt(Object value) {
        return value instanceof Byte || value instanceof Short || value instanceof Integer;
    }

    private static boolean isIdentifier(String name) {
        for (int i = 1; i < name.length(); i++) {
            if (!Character.isJavaIdentifierPart(name.charAt(i))) {
                return false;
            }
        }
        return Character.isJavaIdentifierStart(name.charAt(0));
    }
}
