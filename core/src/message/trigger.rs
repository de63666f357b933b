//! Trigger messages.

use super::{Error, Payload};
use crate::layout::Text;
use crate::mqi::{ApplType, Format, Name, Reason};

layout! {
    /// MQTM, the trigger message: the body of format `MQTRIG`.
    pub struct Tm("MQTM", id = b"TM  ", versions = []) {
        /// The queue that has work.
        q_name set_q_name: Name,
        /// The process that the queue names.
        process_name set_process_name: Name,
        /// The queue's trigger data.
        trigger_data set_trigger_data: Text<64>,
        /// The kind of program to start.
        appl_type set_appl_type: ApplType,
        /// The program to start.
        appl_id set_appl_id: Text<256>,
        /// The process's environment data.
        env_data set_env_data: Text<128>,
        /// The process's user data.
        user_data set_user_data: Text<128>,
    }
}

layout! {
    /// MQTMC2, a trigger message as text: the argument of the program that a monitor starts.
    pub struct Tmc2("MQTMC2", id = b"TMC ") {
        /// Always three blanks and `2`.
        version set_version: Text<4> = const { Text::literal("   2") },
        /// The queue that has work.
        q_name set_q_name: Name,
        /// The process that the queue names.
        process_name set_process_name: Name,
        /// The queue's trigger data.
        trigger_data set_trigger_data: Text<64>,
        /// Always blank.
        appl_type set_appl_type: Text<4>,
        /// The program to start.
        appl_id set_appl_id: Text<256>,
        /// The process's environment data.
        env_data set_env_data: Text<128>,
        /// The process's user data.
        user_data set_user_data: Text<128>,
        /// The queue manager that the queue is on.
        q_mgr_name set_q_mgr_name: Name,
    }
}

impl Tm {
    /// Reads the body of a trigger message.
    pub fn read(body: Payload<'_>) -> Result<Self, Error> {
        if body.link.format != Format::TRIGGER {
            return Err(Error::new(Reason::FORMAT_ERROR, "the message is not a trigger message"));
        }
        body.structure(Reason::TM_ERROR).map(|(tm, _)| tm)
    }

    /// The same as text, for a queue on `q_mgr_name`.
    pub fn to_tmc2(&self, q_mgr_name: Name) -> Tmc2 {
        let mut tmc = Tmc2::new();
        tmc.set_q_name(self.q_name())
            .set_process_name(self.process_name())
            .set_trigger_data(self.trigger_data())
            .set_appl_id(self.appl_id())
            .set_env_data(self.env_data())
            .set_user_data(self.user_data())
            .set_q_mgr_name(q_mgr_name);
        tmc
    }
}
