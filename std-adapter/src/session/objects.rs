//! Opening objects, and reading and changing their attributes.

use std::sync::Weak;

use mqlet_core::client::{DistributionList, Reply};
use mqlet_core::mqi::{CloseOptions, ObjectType, Od, OpenOptions, Reason, Selector};

use super::Session;
use crate::attributes::Values;
use crate::channel::Verb;
use crate::driver::Socket;
use crate::queue::{self, Owner};
use crate::{Attribute, Error, Object, Result};

impl<S: Socket> Session<S> {
    pub async fn open(
        &mut self,
        owner: Weak<dyn Owner>,
        od: &mut Od,
        options: OpenOptions,
        list: Option<DistributionList<'_>>,
    ) -> Result<Object> {
        let (key, name, warning) = self.channel.open(od, options, list).await?;
        Ok(Object { key, name, warning, owner })
    }

    pub async fn open_named(
        &mut self,
        owner: Weak<dyn Owner>,
        kind: ObjectType,
        name: &str,
        options: OpenOptions,
    ) -> Result<Object> {
        let mut od = Od::new();
        self.open(
            owner,
            od.set_object_type(kind).set_object_name(queue::name(name)?),
            options,
            None,
        )
        .await
    }

    pub async fn close(&mut self, object: &Object, options: CloseOptions) -> Result<Reply> {
        self.channel.call(Some(object.key), Verb::Close { options }).await
    }

    pub async fn inquire(
        &mut self,
        object: &Object,
        selectors: &[Selector],
    ) -> Result<Vec<Attribute>> {
        if !selectors.contains(&Selector::CA_NAMES) {
            return self.inquire_sized(object, selectors, 0).await;
        }
        // Only the count says where a namelist's names end, so the two are read together, until
        // the count is the one that room was made for.
        let selectors = [selectors, &[Selector::IA_NAME_COUNT]].concat();
        let mut names = 0;
        for _ in 0..4 {
            let mut values = self.inquire_sized(object, &selectors, names).await?;
            let count = values.pop().and_then(|count| count.as_integer()).unwrap_or(0);
            let count = count.clamp(0, MOST_NAMES) as usize;
            if std::mem::replace(&mut names, count) == count {
                return Ok(values);
            }
        }
        let error =
            Error::misuse(Reason::OBJECT_CHANGED, "the namelist keeps changing").without_advice();
        Err(error.during("inquire about", object.name))
    }

    async fn inquire_sized(
        &mut self,
        object: &Object,
        selectors: &[Selector],
        names: usize,
    ) -> Result<Vec<Attribute>> {
        let mut values = Values::room(selectors, names)?;
        let (integers, characters) = (&mut values.integers, &mut values.characters);
        let verb = Verb::Inquire { selectors, integers, characters };
        let reply = self.channel.call(Some(object.key), verb).await?;
        let ccsid = self.channel.driver.connection.agreement().dialect.ccsid;
        values.read(selectors, names, reply.warning, ccsid)
    }

    pub async fn depth(&mut self, queue: &Object) -> Result<u32> {
        let values = self.inquire(queue, &[Selector::IA_CURRENT_Q_DEPTH]).await?;
        values.first().and_then(|depth| depth.as_integer()?.try_into().ok()).ok_or_else(|| {
            Error::misuse(Reason::SELECTOR_NOT_FOR_TYPE, "only a local queue has a depth")
                .without_advice()
                .during("inquire about", queue.name)
        })
    }

    pub async fn set(&mut self, object: &Object, values: &[(Selector, Attribute)]) -> Result<()> {
        let Values { integers, characters } =
            &Values::write(values).map_err(|error| error.during("change", object.name))?;
        let selectors = &values.iter().map(|&(selector, _)| selector).collect::<Vec<_>>();
        let verb = Verb::Set { selectors, integers, characters };
        self.channel.call(Some(object.key), verb).await.map(drop)
    }
}

/// `MQNC_MAX_NAMELIST_NAME_COUNT`.
const MOST_NAMES: i32 = 256;
