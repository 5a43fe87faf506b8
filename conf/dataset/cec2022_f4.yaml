about:
  summary: CEC 2022 function 4
function: 4
dimension: 10
