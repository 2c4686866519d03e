new Overview({ links: false }).show(JSON.parse($("#study").textContent));
