package mqlet.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** The name of one of the suite's transaction branches. */
record Branch(String global, String qualifier) implements Xid {
    /** Tells them from anyone else's. */
    private static final int FORMAT = 0x6d71_6c74;

    /** Those of the suite that one call of recover lists. */
    static Stream<Branch> recover(XAResource resource, int flags) throws XAException {
        return Stream.of(resource.recover(flags)).filter(xid -> xid.getFormatId() == FORMAT)
            .map(xid -> new Branch(new String(xid.getGlobalTransactionId(), ISO_8859_1),
                new String(xid.getBranchQualifier(), ISO_8859_1)));
    }

    @Override
    public int getFormatId() {
        return FORMAT;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return global.getBytes(ISO_8859_1);
    }

    @Override
    public byte[] getBranchQualifier() {
        return qualifier.getBytes(ISO_8859_1);
    }

    @Override
    public String toString() {
        return global + ":" + qualifier;
    }
}
