about:
  summary: CEC 2022 function 10
function: 10
dimension: 10
