DOCUMENTS = {"api": "osv.json.gz"}
RESPONSES = {"POST /querybatch": lambda request: {"results": [{} for _ in request.json["queries"]]}}
