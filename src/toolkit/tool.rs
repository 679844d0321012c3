//! A tool as a value. Its description is the doc comment of its arguments.

use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::context::Context;
use super::listing::{Headed, Listing, Rows};
use super::options::{Paging, WriteOptions};
use super::write_result::WriteResult;
use super::{input, schema};
use crate::config::Thresholds;
use crate::domain::{Class, Origin, Problem, Result, Toolset};
use crate::plan::{Plan, Size};

type Run<T> = Arc<dyn Fn(Context, Value) -> BoxFuture<'static, Result<T>> + Send + Sync>;

/// In a result: the arguments that had no effect, although the caller may have meant them.
pub(super) const IGNORED: &str = "ignored_arguments";

static WRITE_RESULT: LazyLock<Arc<Value>> = LazyLock::new(|| answer::<WriteResult>().into());

pub(super) enum Handler {
    Answer(Run<Value>),
    Plan(Run<Plan>),
}

pub struct Tool {
    pub name: &'static str,
    pub origin: Origin,
    pub description: String,
    pub input_schema: Value,
    pub output_schema: Arc<Value>,
    /// It can overwrite or remove something.
    pub destructive: bool,
    /// Calling it twice leaves pretix as calling it once does.
    pub idempotent: bool,
    /// It reaches beyond pretix: to buyers, banks or the public.
    pub open_world: bool,
    /// An agent that is confined to some events cannot use it.
    pub needs_all_events: bool,
    pub(super) handler: Handler,
    rearrange: fn(&mut Value),
    /// The arguments whose empty value means something.
    meant: input::Meant<'static>,
    /// At least how large the plan for these arguments is. It reads nothing and builds nothing.
    pub measure: fn(&Value) -> Size,
}

pub trait Arguments: DeserializeOwned + JsonSchema + Send + 'static {}
impl<T: DeserializeOwned + JsonSchema + Send + 'static> Arguments for T {}

impl Tool {
    pub fn read<A, O, F>(name: &'static str, run: fn(Context, A) -> F) -> Self
    where
        A: Arguments,
        O: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let handler = erase(run, |output, _| Ok(serde_json::to_value(output)?));
        Self::new(name, Class::Read, schema::of::<A>(), answer::<O>(), Handler::Answer(handler))
    }

    /// A read that takes `limit` and `cursor`.
    pub fn list<A, O, F>(name: &'static str, run: fn(Context, A) -> F) -> Self
    where
        A: Arguments,
        O: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<Rows<O>>> + Send + 'static,
    {
        let handler = Handler::Answer(erase(run, |rows, cx| rows.into_listing(cx.window)));
        Self::new(name, Class::Read, schema::of::<A>(), answer::<Listing<O>>(), handler)
            .also_taking(schema::of::<Paging>())
    }

    /// A list with fields of its own beside the rows, such as totals.
    pub fn list_with<A, H, O, F>(name: &'static str, run: fn(Context, A) -> F) -> Self
    where
        A: Arguments,
        H: Serialize + JsonSchema + 'static,
        O: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<(H, Rows<O>)>> + Send + 'static,
    {
        let handler = erase(run, |(head, rows), cx| rows.into_listing_with(head, cx.window));
        let output = answer::<Headed<H, Listing<O>>>();
        Self::new(name, Class::Read, schema::of::<A>(), output, Handler::Answer(handler))
            .also_taking(schema::of::<Paging>())
    }

    /// A write: it only builds a plan, which policy and the executor take from there.
    pub fn write<A, P, F>(name: &'static str, class: Class, plan: fn(Context, A) -> F) -> Self
    where
        A: Arguments,
        P: Into<Plan> + 'static,
        F: Future<Output = Result<P>> + Send + 'static,
    {
        let handler = Handler::Plan(erase(plan, |plan, _| Ok(plan.into())));
        let mut tool =
            Self::new(name, class, schema::of::<A>(), Arc::clone(&WRITE_RESULT), handler);
        tool.description += match class {
            Class::Guarded => " Needs approval unless the event is a draft.",
            Class::HighRisk => " Always needs approval.",
            Class::Read | Class::Write => "",
        };
        tool.also_taking(schema::of::<WriteOptions>())
    }

    /// A write that acts on an existing action instead of making one.
    pub fn control<A, O, F>(name: &'static str, run: fn(Context, A) -> F) -> Self
    where
        A: Arguments,
        O: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let mut tool = Self::read(name, run).also_taking(schema::of::<WriteOptions>());
        tool.origin.class = Class::Write;
        tool
    }

    #[cfg(test)]
    pub fn makes_plans(&self) -> bool {
        matches!(self.handler, Handler::Plan(_))
    }

    /// Its description, with the settings that it states.
    pub fn describe(&self, thresholds: &Thresholds) -> String {
        self.description.replace("{thresholds}", &thresholds.describe())
    }

    /// Only adds; nothing is overwritten.
    pub fn additive(self) -> Self {
        Self { destructive: false, ..self }
    }

    pub fn destructive(self) -> Self {
        Self { destructive: true, ..self }
    }

    /// Tells clients that the same call, made twice, changes nothing more.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    pub fn open_world(self) -> Self {
        Self { open_world: true, ..self }
    }

    /// For what all events share, such as gift cards.
    pub fn on_the_organizer(self) -> Self {
        Self { needs_all_events: true, ..self }
    }

    /// Takes `translations` of these fields.
    pub fn translating(self, fields: &[&str]) -> Self {
        self.also_taking(json!({"properties": {"translations": schema::translations(fields)}}))
    }

    /// Takes `clear` with these fields.
    pub fn clearing(self, fields: &[&str]) -> Self {
        let earlier = self.input_schema["properties"]["clear"]["items"]["enum"].as_array();
        let all =
            earlier.into_iter().flatten().filter_map(Value::as_str).chain(fields.iter().copied());
        let items = json!({"type": "string", "enum": Vec::from_iter(all)});
        let clear = json!({"type": "array", "description": "Fields to empty.", "items": items});
        self.also_taking(json!({"properties": {"clear": clear}}))
    }

    /// For arguments that `""` or `[]` empties. Among placeholders, only `clear` does.
    pub fn emptying(self, names: &'static [&'static str]) -> Self {
        Self { meant: input::Meant { emptying: names, ..self.meant }, ..self.clearing(names) }
    }

    /// For arguments that mean something else when empty than when left out.
    pub fn minding_empty(self, names: &'static [&'static str]) -> Self {
        Self { meant: input::Meant { narrowing: names, ..self.meant }, ..self }
    }

    /// For arguments that callers are known to put in the wrong place.
    pub fn rearranging(self, rearrange: fn(&mut Value)) -> Self {
        Self { rearrange, ..self }
    }

    /// For a tool whose plans can be large.
    pub fn measured_by(self, measure: fn(&Value) -> Size) -> Self {
        Self { measure, ..self }
    }

    pub fn read_arguments(&self, arguments: Value) -> Result<Value> {
        Ok(self.read_and_note(arguments)?.0)
    }

    /// With the fields whose empty value was taken for a placeholder, though `clear` could empty them.
    pub(super) fn read_and_note(&self, mut arguments: Value) -> Result<(Value, Vec<String>)> {
        let schema = &self.input_schema;
        input::drop_bookkeeping(schema, &mut arguments);
        let mut dropped = input::drop_placeholders(schema, &mut arguments, self.meant);
        let has = |names: &Value, name: &str| {
            names.as_array().is_some_and(|all| all.iter().any(|it| it == name))
        };
        let can_be_cleared = &schema["properties"]["clear"]["items"]["enum"];
        dropped.retain(|name| has(can_be_cleared, name) && !has(&arguments["clear"], name));
        (self.rearrange)(&mut arguments);
        input::refuse_masked(&arguments)?;
        Ok((self.empty_those_in_clear(input::coerce(schema, arguments)?)?, dropped))
    }

    /// The planner takes an empty value for these.
    fn empty_those_in_clear(&self, mut arguments: Value) -> Result<Value> {
        for name in self.meant.emptying {
            let clear = arguments["clear"].as_array();
            if !clear.is_some_and(|clear| clear.iter().any(|field| field == name)) {
                continue;
            }
            let (mut schema, mut value) = (&self.input_schema, &mut arguments);
            for key in name.split('.') {
                (schema, value) = (&schema["properties"][key], &mut value[key]);
            }
            let empty = if schema["type"] == "array" { json!([]) } else { json!("") };
            if !value.is_null() && *value != empty {
                return Err(Problem::invalid("is both given and in `clear`.").at(name));
            }
            *value = empty;
        }
        Ok(arguments)
    }

    /// The input schema as clients get it.
    pub fn listed_schema(&self) -> Value {
        schema::for_clients(&self.input_schema)
    }

    pub fn in_toolset(mut self, toolset: Toolset) -> Self {
        self.origin.toolset = toolset;
        self
    }

    fn new(
        name: &'static str,
        class: Class,
        mut input: Value,
        output: impl Into<Arc<Value>>,
        handler: Handler,
    ) -> Self {
        let description = input.as_object_mut().and_then(|input| input.shift_remove("description"));
        Self {
            name,
            origin: Origin { tool: name.to_owned(), toolset: Toolset::Approvals, class },
            description: description
                .as_ref()
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned(),
            input_schema: input,
            output_schema: output.into(),
            destructive: class != Class::Read,
            idempotent: class == Class::Read,
            open_world: false,
            needs_all_events: false,
            handler,
            rearrange: |_| {},
            meant: input::Meant { zero_counts: class != Class::Read, ..Default::default() },
            measure: |_| Size::ONE_CHANGE,
        }
    }

    fn also_taking(mut self, shared: Value) -> Self {
        for (name, property) in shared["properties"].as_object().into_iter().flatten() {
            self.input_schema["properties"][name] = property.clone();
        }
        self
    }
}

/// An output schema.
fn answer<O: JsonSchema>() -> Value {
    let mut schema = schema::of::<O>();
    schema["properties"][IGNORED] = json!({"type": "array", "items": {"type": "string"}});
    schema
}

fn erase<A, O, T, F>(run: fn(Context, A) -> F, finish: fn(O, &Context) -> Result<T>) -> Run<T>
where
    A: Arguments,
    O: 'static,
    T: 'static,
    F: Future<Output = Result<O>> + Send + 'static,
{
    Arc::new(move |cx, arguments| {
        async move { finish(run(cx.clone(), input::parse(&arguments)?).await?, &cx) }.boxed()
    })
}
