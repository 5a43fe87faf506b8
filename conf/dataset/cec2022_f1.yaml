about:
  summary: CEC 2022 function 1
function: 1
dimension: 10
