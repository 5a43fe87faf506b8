about:
  summary: CEC 2022 function 9
function: 9
dimension: 10
