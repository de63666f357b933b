"""IBM's Python wrapper on our C library. Reason codes are written as IBM's numbers."""

import os
import queue
import unittest

import ibmmq as mq
from ibmmq import CMQC, CMQCFC

PATIENCE = 60
SERVER = os.environ["MQSERVER"].split("/")[2]
EVERY_USE = CMQC.MQOO_INPUT_SHARED | CMQC.MQOO_OUTPUT | CMQC.MQOO_INQUIRE | CMQC.MQOO_SET


def connect(password=os.environ["MQ_ADMIN_PASSWORD"]):
    return mq.connect("QM1", "DEV.ADMIN.SVRCONN", SERVER, "admin", password)


class Scenario(unittest.TestCase):
    def setUp(self):
        self.manager = connect()
        self.addCleanup(self.manager.disconnect)
        od = mq.OD(ObjectName=b"SYSTEM.DEFAULT.MODEL.QUEUE", DynamicQName=b"DEV.PYTHON.*")
        self.queue = mq.Queue(self.manager, od, EVERY_USE)
        self.addCleanup(self.queue.close)

    def assert_fails(self, reason, call, *arguments):
        with self.assertRaises(mq.MQMIError) as caught:
            call(*arguments)
        self.assertEqual(reason, caught.exception.reason)

    def test_a_wrong_password_is_refused(self):
        self.assert_fails(2035, connect, "guess")

    def test_a_message_keeps_its_text_and_descriptor(self):
        sent, got = mq.MD(Priority=7), mq.MD()
        self.queue.put("注文 17", sent)
        self.assertEqual("注文 17", self.queue.get(None, got).decode())
        self.assertEqual((7, sent.MsgId, 1208), (got.Priority, got.MsgId, got.CodedCharSetId))
        self.assert_fails(2033, self.queue.get)

    def test_a_get_grows_its_buffer(self):
        data = bytes(range(256)) * 4096
        self.manager.put1(self.queue.get_name(), data)
        self.assertEqual(data, self.queue.get())

    def test_properties_travel(self):
        sent, got = mq.MessageHandle(self.manager), mq.MessageHandle(self.manager)
        sent.properties.set("region", "EU" * 100)
        sent.properties.set("count", 17, CMQC.MQTYPE_INT32, 4)
        self.queue.put(b"order", mq.MD(), mq.PMO(Version=3, OriginalMsgHandle=sent.get_handle()))
        gmo = mq.GMO(Version=4, Options=CMQC.MQGMO_PROPERTIES_IN_HANDLE, MsgHandle=got.get_handle())
        self.assertEqual(b"order", self.queue.get(None, mq.MD(), gmo))
        self.assertEqual(17, got.properties.get("count"))
        self.assertEqual("EU" * 100, got.properties.get("region", max_value_length=200))
        self.assertEqual((17, "count"), got.properties.get("c%"))
        got.properties.dlt("count")
        self.assert_fails(2471, got.properties.get, "count")
        sent.dlt()
        got.dlt()

    def test_only_a_commit_counts(self):
        for text, end in [(b"undone", self.manager.backout), (b"kept", self.manager.commit)]:
            self.queue.put(text, mq.MD(), mq.PMO(Options=CMQC.MQPMO_SYNCPOINT))
            end()
        self.queue.get(None, mq.MD(), mq.GMO(Options=CMQC.MQGMO_SYNCPOINT))
        self.manager.backout()
        md = mq.MD()
        self.assertEqual((b"kept", 1), (self.queue.get(None, md), md.BackoutCount))
        self.assert_fails(2033, self.queue.get)

    def test_asynchronous_puts_are_counted(self):
        md = mq.MD(Persistence=CMQC.MQPER_NOT_PERSISTENT)
        self.queue.put(b"order", md, mq.PMO(Options=CMQC.MQPMO_ASYNC_RESPONSE))
        self.assertEqual(1, self.manager.stat(CMQC.MQSTAT_TYPE_ASYNC_ERROR).PutSuccessCount)

    def test_attributes_are_read_and_set(self):
        self.queue.put(b"order")
        found = self.queue.inquire([CMQC.MQIA_CURRENT_Q_DEPTH, CMQC.MQCA_Q_NAME])
        self.assertEqual(1, found[CMQC.MQIA_CURRENT_Q_DEPTH])
        self.assertEqual(self.queue.get_name(), found[CMQC.MQCA_Q_NAME].decode().strip())
        self.assertEqual(b"QM1", self.manager.inquire(CMQC.MQCA_Q_MGR_NAME).strip())
        self.queue.set({CMQC.MQIA_INHIBIT_PUT: CMQC.MQQA_PUT_INHIBITED})
        self.assert_fails(2051, self.queue.put, b"order")

    def test_pcf_manages_a_queue(self):
        pcf = mq.PCFExecute(self.manager)
        self.addCleanup(pcf.disconnect)
        name = {CMQC.MQCA_Q_NAME: b"DEV.MADE"}
        pcf.MQCMD_CREATE_Q(name | {CMQC.MQIA_Q_TYPE: CMQC.MQQT_LOCAL, CMQC.MQIA_MAX_Q_DEPTH: 17})
        (found,) = pcf.MQCMD_INQUIRE_Q(name | {CMQCFC.MQIACF_Q_ATTRS: [CMQC.MQIA_MAX_Q_DEPTH]})
        self.assertEqual(17, found[CMQC.MQIA_MAX_Q_DEPTH])
        pcf.MQCMD_DELETE_Q(name)
        self.assert_fails(2085, pcf.MQCMD_INQUIRE_Q, name)

    def test_a_callback_hears_each_message(self):
        heard = queue.Queue()

        def consume(msg, cbc, **_):
            heard.put((cbc.CallType, cbc.Reason, msg))

        for text in [b"one", b"two"]:
            self.queue.put(text)
        cbd = mq.CBD()
        cbd.CallbackFunction = consume
        gmo = mq.GMO(Options=CMQC.MQGMO_WAIT, WaitInterval=CMQC.MQWI_UNLIMITED)
        self.queue.cb(operation=CMQC.MQOP_REGISTER, cbd=cbd, gmo=gmo)
        self.manager.ctl(CMQC.MQOP_START, mq.CTLO())
        self.addCleanup(self.manager.ctl, CMQC.MQOP_STOP, mq.CTLO())
        for text in [b"one", b"two"]:
            self.assertEqual((CMQC.MQCBCT_MSG_REMOVED, 0, text), heard.get(timeout=PATIENCE))

    def test_a_subscription_is_refused(self):
        sd = mq.SD(Options=CMQC.MQSO_CREATE | CMQC.MQSO_MANAGED)
        self.assert_fails(2298, mq.Subscription(self.manager).sub, sd)


if __name__ == "__main__":
    unittest.main()
