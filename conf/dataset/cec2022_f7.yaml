about:
  summary: CEC 2022 function 7
function: 7
dimension: 10
