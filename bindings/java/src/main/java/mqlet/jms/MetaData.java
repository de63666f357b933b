package mqlet.jms;

import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import mqlet.internal.Version;

/** What the provider says about itself. */
final class MetaData implements ConnectionMetaData {
    @Override
    public String getJMSVersion() {
        return getJMSMajorVersion() + "." + getJMSMinorVersion();
    }

    @Override
    public int getJMSMajorVersion() {
        return 3;
    }

    @Override
    public int getJMSMinorVersion() {
        return 1;
    }

    @Override
    public String getJMSProviderName() {
        return "mqlet";
    }

    @Override
    public String getProviderVersion() {
        return Version.TEXT;
    }

    @Override
    public int getProviderMajorVersion() {
        return Version.MAJOR;
    }

    @Override
    public int getProviderMinorVersion() {
        return Version.MINOR;
    }

    @Override
    public Enumeration<String> getJMSXPropertyNames() {
        var names = Names.MAPPED.stream().filter(name -> name.startsWith("JMSX"));
        return Collections.enumeration(names.sorted().toList());
    }
}
