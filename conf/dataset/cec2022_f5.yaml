about:
  summary: CEC 2022 function 5
function: 5
dimension: 10
