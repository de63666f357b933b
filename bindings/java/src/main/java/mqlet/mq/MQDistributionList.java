package mqlet.mq;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mqlet.internal.Failure;
import mqlet.internal.Or;
import mqlet.internal.Pmr;
import mqlet.internal.Rr;

/** Several queues that one put reaches. Each item says how the last call ended for its queue. */
public class MQDistributionList extends MQManagedObject implements AutoCloseable {
    private final List<MQDistributionListItem> items = new ArrayList<>();
    private final List<Or> queues = new ArrayList<>();
    private int validCount;
    private int invalidCount;

    /** Opens the queues. It fails only if none opens; each put then warns of the others. */
    public MQDistributionList(MQQueueManager qMgr, MQDistributionListItem[] items,
        int openOptions, String alternateUserId) throws MQException {
        call(() -> {
            var od = describe(qMgr, openOptions, alternateUserId);
            take(items);
            var results = newResults();
            try {
                handle = mqi.openList(od, openOptions, queues, results);
            } finally {
                report(results);
            }
            isOpen = true;
            return null;
        });
    }

    /** Puts a message on each queue. Reason 2136 says that the items' results differ. */
    public synchronized void put(MQMessage message, MQPutMessageOptions options)
        throws MQException {
        warn(call(() -> {
            var pmo = MQPutMessageOptions.toPmo(options).putMsgRecFields(options.recordFields);
            var md = MQMessageDescriptor.toMd(message, pmo);
            var records = new ArrayList<Pmr>();
            for (var item : items) {
                records.add(item.toPmr());
            }
            var results = newResults();
            try {
                int warning = mqi.putList(
                    handle, md, pmo, options.context(), message.data, queues, records, results);
                for (int i = 0; i < items.size(); i++) {
                    items.get(i).fill(records.get(i));
                }
                message.fillAfterPut(md);
                return warning;
            } finally {
                options.fill(pmo);
                report(results);
            }
        }));
    }

    /** The first item. */
    public MQDistributionListItem getFirstDistributionListItem() {
        return items.get(0);
    }

    /** For how many queues the last call succeeded. */
    public synchronized int getValidDestinationCount() {
        return validCount;
    }

    /** For how many queues the last call failed. */
    public synchronized int getInvalidDestinationCount() {
        return invalidCount;
    }

    private void take(MQDistributionListItem[] given) throws Failure {
        if (given == null || given.length == 0 || Arrays.asList(given).contains(null)) {
            throw new Failure(MQC.MQRC_OBJECT_RECORDS_ERROR, "an item is missing");
        }
        for (int i = 0; i < given.length; i++) {
            var item = given[i];
            item.next = i + 1 < given.length ? given[i + 1] : null;
            items.add(item);
            queues.add(new Or().objectName(item.queueName).objectQMgrName(item.queueManagerName));
        }
    }

    private List<Rr> newResults() {
        return Stream.generate(Rr::new).limit(items.size()).toList();
    }

    private void report(List<Rr> results) {
        invalidCount = 0;
        for (int i = 0; i < items.size(); i++) {
            var item = items.get(i);
            item.completionCode = results.get(i).compCode();
            item.reasonCode = results.get(i).reason();
            invalidCount += item.completionCode == MQC.MQCC_FAILED ? 1 : 0;
        }
        validCount = items.size() - invalidCount;
    }
}
