<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<!-- Narayana with no sockets of its own, and a recovery that does not wait. -->
<properties>
  <entry key="CoreEnvironmentBean.nodeIdentifier">tests</entry>
  <entry key="CoreEnvironmentBean.processImplementationClassName">com.arjuna.ats.internal.arjuna.utils.UuidProcessId</entry>
  <entry key="CoordinatorEnvironmentBean.transactionStatusManagerEnable">NO</entry>
  <entry key="RecoveryEnvironmentBean.recoveryListener">NO</entry>
  <entry key="RecoveryEnvironmentBean.recoveryBackoffPeriod">1</entry>
  <entry key="RecoveryEnvironmentBean.recoveryModuleClassNames">
    com.arjuna.ats.internal.arjuna.recovery.AtomicActionRecoveryModule
    com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule
  </entry>
  <entry key="JTAEnvironmentBean.xaRecoveryNodes">tests</entry>
  <entry key="JTAEnvironmentBean.orphanSafetyInterval">1</entry>
  <entry key="JTAEnvironmentBean.xaResourceOrphanFilterClassNames">
    com.arjuna.ats.internal.jta.recovery.arjunacore.JTATransactionLogXAResourceOrphanFilter
    com.arjuna.ats.internal.jta.recovery.arjunacore.JTANodeNameXAResourceOrphanFilter
  </entry>
</properties>
