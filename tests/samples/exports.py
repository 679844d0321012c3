def list_exporters(w):
    result = yield {}
    known = [row["identifier"] for row in w.live.get("exporters/")["results"]]
    assert [row["exporter"] for row in result["results"]] == known


def create_export(w):
    w.order()
    result = yield {"exporter": "orderlist", "format": "csv", "period": "2020 to 2099"}
    export = result["created"]["export_id"]
    assert w.app.call("get_export", export_id=export)["status"] == "ready"


def get_export(w):
    w.order()
    created = w.app.at_once("create_export", event="live", exporter="checkinlist")["created"]
    result = yield {"export_id": created["export_id"]}
    assert (result["status"], result["url"]) == ("ready", created["url"])


def answer_report(w):
    item = w.live.add_product("Dinner", "30.00")
    fields = {"question": {"en": "Vegan?"}, "type": "B", "identifier": w.unique()}
    question = w.live.post("questions/", items=[item], **fields)["id"]
    for answer in ("True", "True", "False", "False", "False"):
        answers = [{"question": question, "answer": answer, "options": []}]
        w.order(positions=[{"item": item, "answers": answers}])
    result = yield {"question_id": question}
    assert [(row["answer"], row["count"]) for row in result["answers"]] == [("yes", 2), ("no", 3)]
